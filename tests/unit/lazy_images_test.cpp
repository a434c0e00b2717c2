#include "core/storage/records.h"
#include "tests/support/core_support.h"

using namespace ef;
using namespace ef::test;

class LazyImagesTest : public QObject {
    Q_OBJECT

    TemporaryDirectory directory;
    const QString path = directory / "people.eigenfaces";

private slots:
    void initTestCase() { setThreadCount(); }

    void init() { createLibrary(path, *createSyntheticLibrary(2, 2), OverwritePolicy::Replace); }

    void lazyLibraryMatchesEagerLibrary()
    {
        const LibraryPtr eager = readLibrary(path, {}, ImageLoadPolicy::Eager);
        const LibraryPtr lazy = readLibrary(path, {}, ImageLoadPolicy::Lazy);
        QCOMPARE(formatPhotoCounts(*lazy), formatPhotoCounts(*eager));
        for (const auto& [actual, expected] : std::views::zip(lazy->getRecords(), eager->getRecords())) {
            QVERIFY(actual.face->images.crop.empty() && actual.face->images.region.isEmpty());
            QCOMPARE(encodeImages(*actual.face), encodeImages(*expected.face));
        }
    }

    void unrelatedEditKeepsImagesLoadable()
    {
        const LibraryPtr lazy = readLibrary(path, {}, ImageLoadPolicy::Lazy);
        commitToFile(path, {.added = createRecords(2, 1), .relabelled = {{1, {"Ada"}}}});
        QCOMPARE(lazy->getRecords().front().face->getRegion(), getSyntheticFace(0, 0)->getRegion());
    }

    void removedFaceReportsLibraryChanged()
    {
        const LibraryPtr lazy = readLibrary(path, {}, ImageLoadPolicy::Lazy);
        const FaceRecord& record = lazy->getRecords().front();
        commitToFile(path, {.removed = {record.id}});
        QCOMPARE(captureErrorCode([&] { std::ignore = record.face->getCrop(); }), ErrorCode::LibraryChanged);
    }

    void loadedImagesOutliveFile()
    {
        const FacePtr face = readLibrary(path, {}, ImageLoadPolicy::Lazy)->getRecords().front().face;
        QVERIFY(!face->getCrop().empty());
        QVERIFY(QFile::remove(path));
        QCOMPARE(face->getRegion(), getSyntheticFace(0, 0)->getRegion());
    }
};

const bool isLazyImagesTestRegistered = registerTest<LazyImagesTest>();

#include "lazy_images_test.moc"
