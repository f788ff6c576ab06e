"""Checks the manual without running it: its links, its quotes, its length and the version."""
import re
import unittest
from pathlib import Path

from walk import BLOCK, RUN_BY

ROOT = Path(__file__).parents[2]
MANUAL = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
FIRST_PAGES = [ROOT / name for name in (ROOT / "tests/docs/first-pages").read_text().split()]


def text(file):
    return file.read_text(encoding="utf-8")


def prose(page):
    return BLOCK.sub("", text(page))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {*(re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings),
            *re.findall(r'<a name="(.*?)"', text(page))}


def links(page):
    for target in re.findall(r"\]\((.*?)\)", re.sub(r"`[^`\n]*`", "", prose(page))):
        path, _, anchor = target.partition("#")
        yield (page.parent / path).resolve() if path else page, anchor


class Manual(unittest.TestCase):
    def test_every_link_leads_somewhere(self):
        broken = [f"{page.name}: {file.name}#{anchor}"
                  for page in [*MANUAL, ROOT / "CHANGELOG.md"] for file, anchor in links(page)
                  if not file.exists() or anchor and anchor not in anchors(file)]
        self.assertEqual(broken, [])

    def test_the_readme_leads_to_every_page(self):
        self.assertEqual(set(MANUAL[1:]) - {file for file, _ in links(MANUAL[0])}, set())

    def test_the_code_names_only_pages_that_exist(self):
        named = {page for room in ("core", "rates", "reports/src", "tests/benchmarks", "verify")
                 for ending in ("cc", "h", "py", "toml")
                 for file in (ROOT / room).rglob(f"*.{ending}")
                 for page in re.findall(r"docs/[\w-]+\.md", text(file))}
        self.assertEqual({page for page in named if not (ROOT / page).exists()}, set())

    def test_examples_are_quoted_as_they_are(self):
        quotes = [(page.parent / name, block) for page in MANUAL for name, block in re.findall(
            r"<!-- from (\S+) -->\n```\w+\n(.*?)```", text(page), re.DOTALL)]
        self.assertGreater(len(quotes), 3)
        for file, block in quotes:
            self.assertIn(block, text(file))

    def test_what_the_walk_leaves_out_is_run_elsewhere(self):
        for command, script in RUN_BY.items():
            self.assertRegex(text(ROOT / script), rf"(?m)^[^#\n]*{re.escape(command)}")

    def test_a_newcomer_can_finish_it(self):
        self.assertLessEqual(sum(len(text(page).split()) for page in MANUAL), 26_000)
        self.assertLessEqual(sum(len(text(page).split()) for page in FIRST_PAGES), 5_000)

    def test_all_packages_have_one_version(self):
        versions = {re.search(pattern, text(ROOT / file))[1] for file, pattern in [
            ("CMakeLists.txt", r"ratecheck VERSION (\S+)"), ("pyproject.toml", r'version = "(.*)"'),
            ("conda/recipe.yaml", r"version: (\S+)"), ("CHANGELOG.md", r"# Changes in (\S+)")]}
        self.assertEqual(len(versions), 1, versions)


if __name__ == "__main__":
    unittest.main()
