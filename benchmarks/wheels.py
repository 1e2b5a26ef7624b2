"""Asks the resolver whether Untold installs from wheels alone, on each platform and Python. It needs `uv`.

pip takes the newest version even if that must be compiled, so the answer must be the same with and without wheels.
"""

import subprocess
import sys
from pathlib import Path

PLATFORMS = (
    "x86_64-manylinux_2_28",
    "aarch64-manylinux_2_28",
    "x86_64-apple-darwin",
    "aarch64-apple-darwin",
    "windows",
)
PYTHONS = ("3.11", "3.12", "3.13", "3.14", "3.15")
PROJECT = Path(__file__).parent.parent / "pyproject.toml"


def resolved(platform: str, python: str, *options: str) -> set[str]:
    command = ["uv", "pip", "compile", "-q", "--no-annotate", "--no-header", str(PROJECT), *options]
    done = subprocess.run(
        [*command, "--python-platform", platform, "--python-version", python], capture_output=True, text=True
    )
    if done.returncode:
        raise SystemExit(f"{platform}, Python {python}: {done.stderr}")
    return set(done.stdout.split())


def main() -> None:
    failed = False
    for platform in PLATFORMS:
        for python in PYTHONS:
            compiled = resolved(platform, python) - resolved(platform, python, "--only-binary", ":all:")
            print(f"{platform}, Python {python}: {', '.join(sorted(compiled)) or 'wheels only'}", flush=True)
            failed = failed or bool(compiled)
    sys.exit(failed)


if __name__ == "__main__":
    main()
