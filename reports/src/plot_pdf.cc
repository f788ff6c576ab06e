#include <stdexcept>

#include "canvas.h"

#ifdef RATECHECK_HAS_CAIRO

#include <cairo-ft.h>
#include <cairo-pdf.h>
#include <cairo.h>

#include <memory>
#include <numbers>

namespace ratecheck {
std::string_view EmbeddedFont();
}  // namespace ratecheck

namespace ratecheck::reports {
namespace {

constexpr double kColumnPoints = 3.25 * 72;

// DejaVu Sans, whose widths the layout assumes. It is part of the program, since a server may have
// no fonts. It is never freed, since Cairo's caches outlive every page.
cairo_font_face_t* Font() {
  static cairo_font_face_t* const font = [] {
    const std::string_view file = EmbeddedFont();
    FT_Library library = nullptr;
    FT_Face face = nullptr;
    if (FT_Init_FreeType(&library) != 0 ||
        FT_New_Memory_Face(library, reinterpret_cast<const FT_Byte*>(file.data()),
                           static_cast<FT_Long>(file.size()), 0, &face) != 0)
      throw std::runtime_error("cannot draw a PDF: FreeType does not read the built-in font");
    return cairo_ft_font_face_create_for_ft_face(face, 0);
  }();
  return font;
}

void SetColour(cairo_t* page, const Colour& colour, double opacity = 1) {
  // Blended with white here, since some publishers refuse transparency.
  const auto part = [&](int shift) {
    return 1 - opacity * (1 - (colour.light >> shift & 0xff) / 255.0);
  };
  cairo_set_source_rgb(page, part(16), part(8), part(0));
}

void Paint(cairo_t* page, const Box& box) {
  SetColour(page, box.colour, box.opacity);
  cairo_rectangle(page, box.corner.x, box.corner.y, box.size.x, box.size.y);
  cairo_fill(page);
}

void Paint(cairo_t* page, const Strokes& strokes) {
  const Pen& pen = strokes.pen;
  SetColour(page, pen.colour);
  cairo_set_line_width(page, pen.width);
  cairo_set_line_cap(page, pen.round ? CAIRO_LINE_CAP_ROUND : CAIRO_LINE_CAP_BUTT);
  cairo_set_line_join(page, CAIRO_LINE_JOIN_ROUND);
  cairo_set_dash(page, pen.dashes.data(), static_cast<int>(pen.dashes.size()), 0);
  for (const Polyline& line : strokes.lines) {
    cairo_new_sub_path(page);
    for (const auto& [x, y] : line) cairo_line_to(page, x, y);
  }
  cairo_stroke(page);
}

void Paint(cairo_t* page, const Label& label) {
  const auto& [anchor, upright, colour, size] = label.lettering;
  cairo_save(page);
  SetColour(page, colour);
  cairo_set_font_size(page, size);
  cairo_translate(page, label.place.x, label.place.y);
  if (upright) cairo_rotate(page, -std::numbers::pi / 2);
  cairo_text_extents_t extents = {};
  cairo_text_extents(page, label.text.c_str(), &extents);
  cairo_move_to(page, -extents.x_advance * static_cast<int>(anchor) / 2, 0);
  cairo_show_text(page, label.text.c_str());
  cairo_restore(page);
}

cairo_status_t AppendBytes(void* pdf, const unsigned char* bytes, unsigned count) {
  static_cast<std::string*>(pdf)->append(reinterpret_cast<const char*>(bytes), count);
  return CAIRO_STATUS_SUCCESS;
}

}  // namespace

bool HasPdf() { return true; }

std::string ToPdf(const Plot& plot) {
  const Canvas canvas = Draw(plot, kColumnWide);
  const double scale = kColumnPoints / canvas.sheet.width;
  std::string pdf;
  const std::unique_ptr<cairo_surface_t, void (*)(cairo_surface_t*)> surface(
      cairo_pdf_surface_create_for_stream(AppendBytes, &pdf, kColumnPoints, scale * canvas.height),
      cairo_surface_destroy);
  // pdfTeX warns of any later version. A fixed date keeps the same plot the same file.
  cairo_pdf_surface_restrict_to_version(surface.get(), CAIRO_PDF_VERSION_1_4);
  cairo_pdf_surface_set_metadata(surface.get(), CAIRO_PDF_METADATA_CREATE_DATE,
                                 "2000-01-01T00:00:00Z");
  const std::unique_ptr<cairo_t, void (*)(cairo_t*)> page(cairo_create(surface.get()),
                                                          cairo_destroy);
  cairo_scale(page.get(), scale, scale);
  cairo_set_font_face(page.get(), Font());
  for (const auto& shape : canvas.shapes)
    std::visit([&](const auto& kind) { Paint(page.get(), kind); }, shape);
  for (const Label& label : canvas.labels) Paint(page.get(), label);
  cairo_surface_finish(surface.get());
  for (const cairo_status_t status :
       {cairo_status(page.get()), cairo_surface_status(surface.get())}) {
    if (status != CAIRO_STATUS_SUCCESS)
      throw std::runtime_error(std::string("cannot draw a PDF: ") + cairo_status_to_string(status));
  }
  return pdf;
}

}  // namespace ratecheck::reports

#else

namespace ratecheck::reports {

bool HasPdf() { return false; }

std::string ToPdf(const Plot& /*plot*/) { throw std::runtime_error(kNoPdf); }

}  // namespace ratecheck::reports

#endif
