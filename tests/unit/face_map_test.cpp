#include "core/linalg/linear_algebra.h"
#include "core/workflows/face_map.h"
#include "tests/support/core_support.h"

using namespace ef;
using namespace ef::test;

class FaceMapTest : public QObject {
    Q_OBJECT

    ModelCachePtr models;

private slots:
    void initTestCase()
    {
        setThreadCount();
        const Edit edit{.settings = Settings{.method = findMethod("texture"), .pixels = {}}};
        models = std::make_shared<ModelCache>(loadSampleCohort, applyEdit(*createSyntheticLibrary(4, 3), edit).library);
    }

    void enrolledFaceProjectsToItsCoordinates()
    {
        int mappedMethodCount = 0;
        for (const Method method : getMethods()) {
            if (method->axesName.isEmpty())
                continue;
            ++mappedMethodCount;
            const FaceMap map(*models, method, {});
            QCOMPARE(getRowCount(map.getCoordinates()), models->getLibrary().getFaceCount());
            for (const auto& [index, face] : std::views::enumerate(models->getLibrary().getGallery().faces))
                QVERIFY2(map.projectFace(face).isApprox(map.getCoordinates().row(index), 1e-2F),
                         qPrintable(method->name));
        }
        QCOMPARE_GT(mappedMethodCount, 0);
    }

    /// The normal equations: the residuals of a least-squares estimate are orthogonal to its inputs.
    void estimateIsLeastSquaresSolution()
    {
        const FaceMap map(*models, findMethod("fisher"), {});
        const Matrix positions = map.getCoordinates().leftCols(2);
        const Matrix weights = models->getEigenspace()->weights;
        Matrix residuals = weights;
        for (const int row : makeIndices(getRowCount(positions)))
            residuals.row(row) -= map.estimateFaceAt({0, 1}, {positions(row, 0), positions(row, 1)}).weights;
        QCOMPARE_LT(multiplyMatrices(positions.transpose(), residuals).norm(),
                    1e-2F * multiplyMatrices(positions.transpose(), weights).norm());
    }

    void estimateAcceptsRepeatedAxis()
    {
        const FaceMap map(*models, findMethod("fisher"), {});
        const float coordinate = map.getCoordinates().col(1).maxCoeff();
        const FaceMap::Estimate estimate = map.estimateFaceAt({1, 1}, {coordinate, coordinate});
        QCOMPARE_LT(std::abs(estimate.coordinates[1] / coordinate - 1), 1e-2F);
        QCOMPARE(getElementCount(estimate.weights), models->getEigenspace()->getComponentCount());
        QVERIFY(estimate.weights.allFinite());
    }
};

const bool isFaceMapTestRegistered = registerTest<FaceMapTest>();

#include "face_map_test.moc"
