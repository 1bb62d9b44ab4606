"""PDF. Reading goes content, words, lines, paragraphs, order; writing goes shaping, wrapping,
fitting, erasing, drawing. `document` joins the two."""
