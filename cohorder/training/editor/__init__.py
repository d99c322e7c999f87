"""Trains the editor on labelled clusters. scripts/train_editor.py is the command."""
