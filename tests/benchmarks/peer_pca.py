"""Times one of scikit-learn's PCA solvers on a file of 64 x 64 grey faces. Usage: peer_pca.py FILE SOLVER K"""
import json
import sys
import time

import numpy as np
from sklearn.decomposition import PCA


def main() -> None:
    faces = np.fromfile(sys.argv[1], np.uint8).reshape(-1, 64 * 64).astype(np.float32)
    started = time.perf_counter()
    pca = PCA(int(sys.argv[3]), svd_solver=sys.argv[2], random_state=0)
    pca.fit_transform(faces)
    seconds = time.perf_counter() - started
    print(json.dumps({"seconds": seconds, "variance": float(pca.explained_variance_ratio_.sum())}))


if __name__ == "__main__":
    main()
