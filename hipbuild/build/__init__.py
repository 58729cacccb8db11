"""The one build graph, for setuptools and for just-in-time builds alike."""
