"""Features as 64-bit keys: hashing, templates and the index that numbers them."""
