"""Decoders, which know only scores."""
