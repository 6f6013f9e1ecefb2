"""Games written as Python programs, which run only in a sandboxed interpreter."""
