#include "core/engine/document.h"
#include "tests/support/core_support.h"

using namespace ef;
using namespace ef::test;

class DocumentTest : public QObject {
    Q_OBJECT

    TemporaryDirectory directory;
    const QString path = directory / "people.eigenfaces";
    Document document;

    static Edit planAddition(const Library&) { return {.added = createRecords(2, 1)}; }

    /// The photo counts in memory, which must equal those in the file.
    void verifyPhotoCounts(const QString& expected) const
    {
        QCOMPARE(formatPhotoCounts(*document.getState().library), expected);
        QCOMPARE(formatPhotoCounts(*readLibrary(document.getState().path)), expected);
    }

private slots:
    void initTestCase()
    {
        setThreadCount();
        qputenv("XDG_DATA_HOME", (directory / "data").toUtf8());
        QVERIFY(getUntitledDirectory().startsWith(directory.getPath()));
    }

    void init()
    {
        createLibrary(path, *createSyntheticLibrary(1, 2), OverwritePolicy::Replace);
        document.open(path, {});
    }

    void undoAndRedoAreCommitted()
    {
        document.edit("Add", planAddition);
        verifyPhotoCounts("Person 101:2, Person 103:1");
        QCOMPARE(document.getState().undoText, "Add");
        document.undo();
        verifyPhotoCounts("Person 101:2");
        QCOMPARE(document.getState().undoText, "");
        QCOMPARE(document.getState().redoText, "Add");
        document.redo();
        verifyPhotoCounts("Person 101:2, Person 103:1");
    }

    void onlyEffectiveEditClearsRedoHistory()
    {
        document.edit("Add", planAddition);
        document.undo();
        document.edit("Empty", [](const Library&) { return Edit(); });
        QCOMPARE(captureErrorCode(
                     [&] { document.edit("Invalid", [](const Library&) { return createRelabelEdit({1}, " "); }); }),
                 ErrorCode::InvalidArgument);
        QCOMPARE(document.getState().undoText, "");
        QCOMPARE(document.getState().redoText, "Add");
        document.edit("Remove", [](const Library&) { return Edit{.removed = {1}}; });
        QCOMPARE(document.getState().redoText, "");
    }

    void editingSampleCreatesCopy()
    {
        const QByteArray sampleHash = computeContentHash(readFile(getSamplePath()));
        document.open(getSamplePath(), {});
        const DocumentState before = document.getState();
        QVERIFY(before.isSample());
        document.edit("Add", planAddition);
        const DocumentState after = document.getState();
        QVERIFY(after.isUntitled() && !after.isSample());
        QCOMPARE(after.generation, before.generation);
        QCOMPARE(readLibrary(after.path)->getFaceCount(), before.library->getFaceCount() + 1);
        QCOMPARE(computeContentHash(readFile(getSamplePath())), sampleHash);
    }

    void missingFileIsRecoveredBySaveAs()
    {
        QVERIFY(QFile::remove(path));
        QCOMPARE(captureErrorCode([&] { document.refresh({}); }), ErrorCode::NotFound);
        QVERIFY(!captureErrorCode([&] { document.refresh({}); }));
        QCOMPARE(captureErrorCode([&] { document.edit("Add", planAddition); }), ErrorCode::NotFound);
        QVERIFY(document.getState().isMissing && !QFile::exists(path));
        document.saveAs(directory / "recovered.eigenfaces", {});
        QVERIFY(!document.getState().isMissing);
        verifyPhotoCounts("Person 101:2");
    }

    void replacedFileRejectsEditAndClearsHistory()
    {
        document.edit("Add", planAddition);
        const int generation = document.getState().generation;
        createLibrary(path, *createSyntheticLibrary(2, 1), OverwritePolicy::Replace);
        QCOMPARE(captureErrorCode([&] { document.edit("Add", planAddition); }), ErrorCode::LibraryChanged);
        verifyPhotoCounts("Person 101:1, Person 102:1");
        QCOMPARE(document.getState().undoText, "");
        QCOMPARE(captureErrorCode([&] { document.requireGeneration(generation); }), ErrorCode::LibraryChanged);
    }

    void externalEditKeepsGenerationAndHistory()
    {
        document.edit("Add", planAddition);
        const int generation = document.getState().generation;
        commitToFile(path, {.added = createRecords(1, 1)});
        document.refresh({});
        verifyPhotoCounts("Person 101:2, Person 102:1, Person 103:1");
        document.undo();
        verifyPhotoCounts("Person 101:2, Person 102:1");
        QCOMPARE(document.getState().generation, generation);
        document.startEmpty();
        QCOMPARE_NE(document.getState().generation, generation);
    }
};

const bool isDocumentTestRegistered = registerTest<DocumentTest>();

#include "document_test.moc"
