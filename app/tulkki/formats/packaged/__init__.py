"""What Office and OpenDocument files share: reading makes a plan, and rendering applies it to a
draft. Nothing here knows the elements of either family."""
