"""The compiled core: rules, batched stepping and search."""
