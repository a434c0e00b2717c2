"""What a user would run instead: YuNet alignment in Python, then scikit-learn's PCA and SVM.

Prints one JSON object with the top-1 accuracy and the seconds of each stage.
Needs OpenCV 4.8+ and scikit-learn (see docs/performance.md).
"""
import argparse
import json
import os
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import cv2
import numpy as np
from sklearn.decomposition import PCA
from sklearn.svm import SVC

SIDE = 64
EYES = (0.3 * SIDE + 0.38j * SIDE, 0.7 * SIDE + 0.38j * SIDE)
local = threading.local()


def aligned(path: Path, weights: Path, detect_side: int | None) -> np.ndarray:
    photo = cv2.imread(str(path))
    grey = cv2.cvtColor(photo, cv2.COLOR_BGR2GRAY)
    scale = 1.0
    if detect_side:
        scale = detect_side / max(grey.shape)
        small = cv2.resize(photo, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        photo = cv2.copyMakeBorder(small, 0, detect_side - small.shape[0], 0, detect_side - small.shape[1], 0)
    if not hasattr(local, "detector"):
        local.detector = cv2.FaceDetectorYN.create(str(weights), "", (320, 320), 0.6)
    local.detector.setInputSize(photo.shape[1::-1])
    faces = local.detector.detect(photo)[1]
    if faces is None:
        return cv2.equalizeHist(cv2.resize(grey, (SIDE, SIDE)))
    face = faces[np.argmax(faces[:, 2] * faces[:, 3])] / scale
    first, second = complex(*face[4:6]), complex(*face[6:8])
    turn = (EYES[1] - EYES[0]) / (second - first)
    shift = EYES[0] - turn * first
    warp = np.array([[turn.real, -turn.imag, shift.real], [turn.imag, turn.real, shift.imag]])
    return cv2.equalizeHist(cv2.warpAffine(grey, warp, (SIDE, SIDE)))


def load(folder: Path, weights: Path, tuned: bool) -> tuple[np.ndarray, np.ndarray]:
    paths = sorted(folder.glob("*/*"))
    with ThreadPoolExecutor(os.cpu_count() if tuned else 1) as pool:
        faces = list(pool.map(lambda path: aligned(path, weights, 96 if tuned else None), paths))
    return np.array(faces), np.array([path.parent.name for path in paths])


def fit(faces: np.ndarray, labels: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
    """Returns a function from faces to labels."""
    def rows(images: np.ndarray) -> np.ndarray:
        return images.reshape(len(images), -1).astype(np.float32) / 255
    pca = PCA(min(150, len(faces) - 1), whiten=True, svd_solver="randomized", random_state=0)
    svm = SVC(C=10, class_weight="balanced").fit(pca.fit_transform(rows(faces)), labels)
    return lambda probes: svm.predict(pca.transform(rows(probes)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("weights", type=Path, help="YuNet's ONNX file")
    parser.add_argument("train", type=Path)
    parser.add_argument("test", type=Path)
    parser.add_argument("--tuned", action="store_true", help="detect at 96 px, one detector per core")
    args = parser.parse_args()
    if args.tuned:
        cv2.setNumThreads(1)

    marks = [time.perf_counter()]
    (faces, names), (probes, truth) = (load(half, args.weights, args.tuned) for half in (args.train, args.test))
    marks.append(time.perf_counter())
    people, labels = np.unique(names, return_inverse=True)
    predict = fit(faces, labels)
    marks.append(time.perf_counter())
    accuracy = float(np.mean(people[predict(probes)] == truth))
    marks.append(time.perf_counter())
    seconds = dict(zip(["align", "fit", "predict"], np.diff(marks).round(2).tolist()))
    print(json.dumps({"accuracy": round(accuracy, 4), "tested": len(probes), "seconds": seconds}))


if __name__ == "__main__":
    main()
