"""Installers: `hipbuild pip`, and pip and uv under `hipbuild run`."""
