"""Larger inputs, made from a folder-per-person set."""
import zlib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import cv2
import numpy as np


def phone_photo(portrait: Path, out: Path) -> Path:
    """A 12-megapixel JPEG of that face, with a camera's grain, so that it is as slow to decode."""
    face = cv2.imread(str(portrait))
    scene = cv2.GaussianBlur(cv2.resize(face[:24], (4000, 3000)), (0, 0), 9)
    scene[700:2300, 1300:2700] = cv2.resize(face, (1400, 1600), interpolation=cv2.INTER_CUBIC)
    grain = np.random.default_rng(0).normal(0, 3, (3000, 4000, 1)).astype(np.float32)
    cv2.imwrite(str(out), np.clip(scene + grain, 0, 255).astype(np.uint8), [cv2.IMWRITE_JPEG_QUALITY, 92])
    return out


def distort(photo: Path, out: Path, copies: int) -> None:
    """Each copy of a person has proportions of its own, and each photo its own tilt and exposure."""
    pixels = cv2.imread(str(photo))
    height, width = pixels.shape[:2]
    for copy in range(copies):
        name = f"{photo.parent.name} {copy}"
        wide, shear = np.random.default_rng(zlib.crc32(name.encode())).uniform([0.85, -0.1], [1.15, 0.1])
        tilt, gain = np.random.default_rng(zlib.crc32((name + photo.name).encode())).uniform([-6, 0.8], [6, 1.1])
        warp = cv2.getRotationMatrix2D((width / 2, height / 2), tilt, 1) @ np.array(
            [[wide, shear, (1 - wide) * width / 2 - shear * height / 2], [0, 1, 0], [0, 0, 1]])
        warped = cv2.warpAffine(pixels, warp, (width, height), borderMode=cv2.BORDER_REPLICATE)
        (out / name).mkdir(parents=True, exist_ok=True)
        cv2.imwrite(str(out / name / photo.name), cv2.convertScaleAbs(warped, alpha=gain))


def multiplied(source: Path, out: Path, copies: int) -> Path:
    """The train and test folders of `source`, with so many distorted copies of each person."""
    if not out.exists():
        draft = out.with_suffix(".part")
        with ThreadPoolExecutor() as pool:
            list(pool.map(lambda photo: distort(photo, draft / photo.parents[1].name, copies), source.glob("*/*/*")))
        draft.rename(out)
    return out
