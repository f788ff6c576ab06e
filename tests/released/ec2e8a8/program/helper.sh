# A script that no command names.
