"""The screens, a module for each. They only read: `actions` does all the writing."""
