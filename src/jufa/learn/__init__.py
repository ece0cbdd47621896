"""Trainers, which know arrays and nothing about language."""
