#!/usr/bin/python3
"""How often `compare` answers yes, cannot tell and no, on seeded pairs from a directory-per-person data set."""
import argparse
import json
import random
import subprocess
from collections import Counter
from pathlib import Path


def compare_pair(cli: str, pair: list[Path]) -> str:
    process = subprocess.run([cli, "compare", *pair, "--json"], check=False, capture_output=True)
    if process.returncode != 0:
        return "failed"
    answer = json.loads(process.stdout)
    return "yes" if answer["match"] else "cannot tell" if answer["uncertain"] else "no"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cli")
    parser.add_argument("dataset", type=Path)
    parser.add_argument("--pairs", type=int, default=300, help="of each kind")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()

    rng = random.Random(args.seed)
    people = [sorted(person.iterdir()) for person in sorted(args.dataset.iterdir()) if person.is_dir()]
    repeated_people = [photos for photos in people if len(photos) > 1]
    pairs = {
        "same": [rng.sample(rng.choice(repeated_people), 2) for _ in range(args.pairs)],
        "different": [[rng.choice(photos) for photos in rng.sample(people, 2)] for _ in range(args.pairs)],
    }
    print(json.dumps({kind: Counter(compare_pair(args.cli, pair) for pair in pairs[kind]) for kind in pairs}))


if __name__ == "__main__":
    main()
