#include "tests/support/core_support.h"

#include <QCryptographicHash>
#include <QUrl>

using namespace ef;
using namespace ef::test;

class FetchAssetTest : public QObject {
    Q_OBJECT

    /// Fetches an asset whose content is "good" from `sources`, which are files in the temporary directory.
    static ProcessResult runFetchScript(const TemporaryDirectory& temporaryDirectory, const QStringList& sources)
    {
        temporaryDirectory.writeFile("good", "good");
        temporaryDirectory.writeFile("wrong", "wrong");
        QStringList urls;
        for (const QString& source : sources)
            urls << QUrl::fromLocalFile(temporaryDirectory / source).toString(QUrl::FullyEncoded);
        const QString script = QString("cmake_minimum_required(VERSION 4.4)\n"
                                       "include(\"" SOURCE_DIRECTORY "/cmake/FetchAsset.cmake\")\n"
                                       "fetch_asset(found asset %1 \"%2\" %3)\n"
                                       "message(\"found <${found}>\")\n")
                                   .arg(QCryptographicHash::hash("good", QCryptographicHash::Sha256).toHex(),
                                        temporaryDirectory / "downloads", urls.join(' '));
        return waitForProcess(
            *startProcess(CMAKE_PROGRAM, {"-P", temporaryDirectory.writeFile("fetch.cmake", script.toUtf8())}));
    }

private slots:
    void init() { qunsetenv("EIGENFACES_ASSETS"); }

    void downloadVerifiesHash_data()
    {
        QTest::addColumn<QStringList>("sources");
        QTest::addColumn<bool>("expectsAsset");
        QTest::newRow("good") << QStringList{"good"} << true;
        QTest::newRow("wrong hash") << QStringList{"wrong"} << false;
        QTest::newRow("missing") << QStringList{"missing"} << false;
        QTest::newRow("fallback URL") << QStringList{"missing", "wrong", "good"} << true;
    }

    void downloadVerifiesHash()
    {
        QFETCH(QStringList, sources);
        QFETCH(bool, expectsAsset);
        const TemporaryDirectory temporaryDirectory;
        const ProcessResult result = runFetchScript(temporaryDirectory, sources);
        QVERIFY2(result.status == 0, qPrintable(result.standardError));
        VERIFY_CONTAINS(result.standardError,
                        "found <" + (expectsAsset ? temporaryDirectory / "downloads/asset" : "") + '>');
        QCOMPARE(QDir(temporaryDirectory / "downloads").entryList(QDir::Files),
                 expectsAsset ? QStringList{"asset"} : QStringList());
    }

    void assetDirectoryDisablesDownloads()
    {
        const TemporaryDirectory temporaryDirectory;
        qputenv("EIGENFACES_ASSETS", (temporaryDirectory / "given").toUtf8());
        VERIFY_CONTAINS(runFetchScript(temporaryDirectory, {"good"}).standardError, "found <>");
        const QString assetPath = temporaryDirectory.writeFile("given/asset", "good");
        VERIFY_CONTAINS(runFetchScript(temporaryDirectory, {"good"}).standardError, "found <" + assetPath + '>');
        temporaryDirectory.writeFile("given/asset", "wrong");
        QCOMPARE(runFetchScript(temporaryDirectory, {"good"}).status, 1);
        QVERIFY(!QDir(temporaryDirectory / "downloads").exists());
    }
};

const bool isFetchAssetTestRegistered = registerTest<FetchAssetTest>();

#include "fetch_asset_test.moc"
