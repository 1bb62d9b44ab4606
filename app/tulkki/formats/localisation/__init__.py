"""The files in which programs keep their messages for translators: gettext's and XLIFF."""
