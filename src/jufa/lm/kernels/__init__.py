"""Compiled by the package build."""
