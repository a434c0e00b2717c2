#include "core/library/labelling.h"
#include "core/workflows/album/grouping.h"
#include "tests/support/core_support.h"

#include <QRandomGenerator>

using namespace ef;
using namespace ef::test;

class LabellingTest : public QObject {
    Q_OBJECT

    /// Faces 1 to 3 are Ada's. 4 to 6 are in group 1, and 7 to 9 in group 2.
    static LibraryPtr createAlbum()
    {
        std::vector<FaceRecord> records = createSyntheticLibrary(3, 3)->getRecords();
        Edit edit;
        for (const auto& [index, record] : std::views::enumerate(records)) {
            record.setLabel(index < 3
                                ? FaceLabel{"Ada"}
                                : FaceLabel{{}, FaceState::Unnamed, ClusterAssignment{static_cast<int>(index / 3)}});
            edit.scannedFiles[QString("/album/%1").arg(index)] = {record.face->photoHash, index, 1};
        }
        edit.added = records;
        return applyEdit(Library(), edit).library;
    }

    static bool haveSameContent(const Library& first, const Library& second)
    {
        const auto describe = [](const FaceRecord& record) {
            return std::tuple(record.id, record.getLabel(), record.face->source);
        };
        return std::ranges::equal(first.listAllRecords(), second.listAllRecords(), {}, describe, describe) &&
               first.getScannedFiles() == second.getScannedFiles();
    }

    static Edit createRandomEdit(const Library& library, QRandomGenerator& random)
    {
        const std::vector<FaceId> ids{random.bounded(1, 10), random.bounded(1, 10)};
        const QString name = QStringList{"Ada", "Bo", "O'Brien"}[random.bounded(3)];
        switch (random.bounded(8)) {
        case 0:
            return createIgnoreEdit(library, ids);
        case 1:
            return createRejectEdit(library, ids, name);
        case 2:
            return createRegroupEdit(library, ids, std::nullopt);
        case 3:
            return createRegroupEdit(library, ids, random.bounded(3));
        case 4:
            return library.isEmpty() ? Edit() : createRenameEdit(library, {library.getPersonNames().front()}, name);
        case 5:
            return {.removed = {ids.front()}};
        case 6:
            return {.sources = {{ids.front(), "/moved/" + name}}};
        default:
            return createNameEdit(library, ids, name);
        }
    }

private slots:
    void randomEditsAreStoredAndUndone()
    {
        const TemporaryDirectory directory;
        const QString path = directory / "album.eigenfaces";
        for (int seed = 0; seed < getIterationCount(4); ++seed) {
            QRandomGenerator random(seed);
            std::vector<Change> history{{createAlbum(), {}, {}}};
            createLibrary(path, *history.back().library, OverwritePolicy::Replace);
            for (int step = 0; step < 20; ++step) {
                history.push_back(commitToFile(path, createRandomEdit(*history.back().library, random)));
                QVERIFY(haveSameContent(*readLibrary(path), *history.back().library));
            }
            for (; history.size() > 1; history.pop_back()) {
                commitToFile(path, history.back().inverse);
                QVERIFY(haveSameContent(*readLibrary(path), *history[history.size() - 2].library));
            }
        }
    }

    void onlyConfirmedFacesAreInTheGallery()
    {
        const LibraryPtr album = createAlbum();
        QCOMPARE(formatPhotoCounts(*album), "Ada:3");
        QCOMPARE(formatPhotoCounts(*createBrowsingLibrary(album)), "Ada:3, Group 1:3, Group 2:3");
        const LibraryPtr enrolled = applyEdit(*album, {.added = {{0, "Bo", album->findRecord(4)->face}}}).library;
        QCOMPARE(formatPhotoCounts(*enrolled), "Ada:3, Bo:1");
        QCOMPARE(enrolled->getTotalFaceCount(), 9);
    }

    void rejectionFollowsTheNameAndGoesWithThePerson()
    {
        LibraryPtr album = createAlbum();
        album = applyEdit(*album, createRejectEdit(*album, {1, 4}, "Ada")).library;
        QCOMPARE(album->findRecord(1)->state, FaceState::Unnamed);
        album = applyEdit(*album, createRenameEdit(*album, {"Ada"}, "Bo")).library;
        QCOMPARE(album->findRecord(4)->rejectedNames, QStringList{"Bo"});
        album = applyEdit(*album, {.removed = album->getFaceIds("Bo")}).library;
        QVERIFY(album->findRecord(4)->rejectedNames.isEmpty());
        QCOMPARE(album->getScannedFiles().size(), 7);
    }

    void splitSurvivesGroupingAgain()
    {
        LibraryPtr album = createAlbum();
        album = applyEdit(*album, createRegroupEdit(*album, {4}, std::nullopt)).library;
        album = applyEdit(*album, createRegroupEdit(*album, {7}, ClusterAssignment::none)).library;
        album = applyEdit(*album, createGroupingEdit(*album)).library;
        const std::vector clusterIds(std::from_range,
                                     album->getUnconfirmedRecords() | std::views::transform(&FaceRecord::getClusterId));
        QCOMPARE(clusterIds, (std::vector{3, 1, 1, 0, 2, 2}));
    }

    void alteredLabelsAreDetected()
    {
        const TemporaryDirectory directory;
        for (const char* statement :
             {"UPDATE faces SET cluster = 2 WHERE id = 4", "UPDATE faces SET state = 'ignored' WHERE id = 4",
              "INSERT INTO rejections VALUES (4, 1)", "DELETE FROM faces WHERE id = 9"}) {
            createLibrary(directory / "a", *createAlbum(), OverwritePolicy::Replace);
            runSql(directory / "a", statement);
            QCOMPARE(captureErrorCode([&] { readLibrary(directory / "a"); }), ErrorCode::Damaged);
        }
    }
};

const bool isLabellingTestRegistered = registerTest<LabellingTest>();

#include "labelling_test.moc"
