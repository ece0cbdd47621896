"""Chinese words, tags and dependency trees."""
