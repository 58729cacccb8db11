"""hipbuild's speed beside its peers. See docs/performance.md."""
