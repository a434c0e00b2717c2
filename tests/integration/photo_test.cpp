#include "core/workflows/sample.h"
#include "tests/support/core_support.h"

#include <QtEndian>

using namespace ef;
using namespace ef::test;

class PhotoTest : public QObject {
    Q_OBJECT

    TemporaryDirectory temporaryDirectory;
    const QString library = temporaryDirectory / "people.eigenfaces";
    const cv::Mat original = generateSyntheticFace(firstPerson, 20);

    static QByteArray insertExif(const QByteArray& jpeg, int orientation, const QByteArray& thumbnail = {})
    {
        QByteArray segment = QByteArray::fromHex("ffe1 0000 457869660000 4d4d002a00000008 0001 0112 0003 00000001 00") +
                             static_cast<char>(orientation) + QByteArray(6, 0) + thumbnail;
        qToBigEndian(static_cast<quint16>(segment.size() - 2), segment.data() + 2);
        return jpeg.left(2) + segment + jpeg.mid(2);
    }

    /// One portrait in the encodings and orientations that cameras, editors and chat apps produce.
    [[nodiscard]] std::map<QString, QByteArray> encodeVariants() const
    {
        const QImage image = toImage(original);
        const auto jpeg = [](const QImage& source) { return encodeImage(source, "jpeg", 92); };
        const auto rotateImage = [&](double degrees) {
            return image.transformed(QTransform().rotate(degrees), Qt::SmoothTransformation);
        };
        cv::Mat rolled;
        cv::warpAffine(original, rolled, cv::getRotationMatrix2D({64, 80}, 14, 1), original.size(), cv::INTER_LINEAR,
                       cv::BORDER_REPLICATE);
        return {{"exif-3.jpg", insertExif(jpeg(rotateImage(180)), 3)},
                {"exif-5.jpg", insertExif(jpeg(rotateImage(90).transformed(QTransform::fromScale(-1, 1))), 5)},
                {"exif-6.jpg", insertExif(jpeg(rotateImage(-90)), 6, jpeg(image.scaledToWidth(16)))},
                {"exif-8.jpg", insertExif(jpeg(rotateImage(90)), 8)},
                {"16-bit.png", encodeImage(image.convertToFormat(QImage::Format_RGBX64), "png")},
                {"cmyk.jpg", readFile(getFixturePath("cmyk-progressive.jpg"))},
                {"IMG_0001.HEIC", readFile(getFixturePath("portrait.heic"))},
                {"photo.webp", encodeImage(image, "webp", 92)},
                {"photo.tiff", encodeImage(image, "tiff")},
                {"photo.bmp", encodeImage(image, "bmp")},
                {"no-footer.tga", encodeTarga(original, false)},
                {"run-length.tga", encodeTarga(original, true)},
                {"png-named-as.jpg", encodeImage(image, "png")},
                {"no-extension", jpeg(image)},
                {"with-trailer.jpg", jpeg(image) + QByteArray(999, 'x')},
                {"Zoë 写真 #1 (50%).jpg", jpeg(image)},
                {"moved/sideways.jpg", jpeg(rotateImage(90))},
                {"moved/tilted.jpg", jpeg(toImage(rolled))},
                {"moved/alpha.png",
                 encodeImage(image.convertToFormat(QImage::Format_ARGB32).copy(-20, -20, 168, 200), "png")},
                {"moved/48-megapixels.jpg",
                 encodeImage(image.convertToFormat(QImage::Format_Grayscale8).scaled(6200, 7750), "jpeg", 60)}};
    }

    /// Verifies that the command line identifies each photo as `name` in the C locale.
    static void verifyIdentifiedAs(const QString& name, const QString& file, const QStringList& photos)
    {
        const ProcessResult result = runCli(QStringList{"identify", "--json", file} + photos, {.plainLocale = true});
        QVERIFY2(result.status == 0, qPrintable(result.standardError));
        for (const int line : makeIndices(getElementCount(photos))) {
            QCOMPARE(result.parseJson(line).value("photo").toString(), photos[line]);
            const QJsonValue face = result.parseJson(line).value("faces")[0];
            QVERIFY2(face["name"] == name, qPrintable(photos[line]));
        }
    }

private slots:
    void initTestCase()
    {
        setThreadCount();
        createLibrary(library, *createSyntheticLibrary(4, 4), OverwritePolicy::Refuse);
        const ModelCache models(loadSampleCohort, readLibrary(library), {.file = library});
        models.prepare();
        models.store();
    }

    void identifiesEveryEncoding()
    {
        QStringList photos;
        for (const auto& [name, bytes] : encodeVariants()) {
            photos << temporaryDirectory.writeFile(name, bytes);
            if (name.startsWith("moved/"))
                continue;
            const cv::Mat pixels = getValueOrThrow(loadPhoto({photos.back()})).pixels;
            QVERIFY2(pixels.size() == original.size() && cv::PSNR(pixels, original) > 30, qPrintable(name));
        }
        verifyIdentifiedAs(getSyntheticName(0), library, photos);

        const ImportResult import = importPhotos(listPersonPhotos(photos, "Ada"), nullptr, {.deduplicate = false});
        for (const SkippedFile& file : import.skipped)
            QFAIL(qPrintable(file.path + ": " + file.reason));
        QCOMPARE(getElementCount(import.records), photos.size());
    }

    void identifiesRealPhotoVariants()
    {
        const QString directory = findTestData("photo-variants/same-person");
        if (directory.isEmpty() || findTestData("pins-small").isEmpty() || getDefaultDetector() != Detector::YuNet)
            QSKIP("Needs YuNet, and EIGENFACES_TEST_DATA set to a directory that contains photo-variants and "
                  "pins-small.");
        const DirectoryScan scan = scanDirectory(findTestData("pins-small"));
        const QString file = temporaryDirectory / "real.eigenfaces";
        createLibrary(file, *createLibraryFromImport(importPhotos(scan, nullptr), {}, {}), OverwritePolicy::Refuse);
        QStringList photos;
        for (const LabelledFile& photo : listPhotos(directory).files)
            photos << photo.path;
        QCOMPARE(photos.size(), 21);
        if (const QString reported = findTestData("reported-inputs"); !reported.isEmpty()) {
            for (const LabelledFile& photo : listPhotos(reported).files) {
                if (!photo.path.contains("beside"))
                    photos << photo.path;
            }
        }
        verifyIdentifiedAs("barack obama", file, photos);
    }

    void inMemoryImageMatchesFile()
    {
        const Faces fromMemory =
            getValueOrThrow(extractFaces({"https://example.invalid/a.png", toImage(original)}, {})).faces;
        const Faces fromFile =
            getValueOrThrow(extractFaces({temporaryDirectory.writeFile("a.png", encodeSyntheticPhoto(0, 20))}, {}))
                .faces;
        QCOMPARE(cv::norm(fromMemory.at(0)->getCrop(), fromFile.at(0)->getCrop()), 0.0);
    }

    void identifyReportsUnreadableFilesAndContinues()
    {
        const QByteArray jpeg = encodeSyntheticPhoto(0, 20, "jpeg");
        const auto writeTruncated = [&](const QString& name, const QByteArray& bytes) {
            return temporaryDirectory.writeFile(name, bytes.left(bytes.size() * 3 / 4));
        };
        QByteArray corrupted = encodeSyntheticPhoto(0, 20);
        corrupted.replace(200, 8, "12345678");
        const std::vector<std::pair<QString, QString>> causes{
            {temporaryDirectory.writeFile("empty.jpg", {}), "empty"},
            {temporaryDirectory.writeFile("page.jpg", "<!DOCTYPE html><html><body>Not found</body></html>"),
             "text/html"},
            {temporaryDirectory / "missing.jpg", "does not exist"},
            {writeTruncated("cut.jpg", jpeg), "cut short"},
            {writeTruncated("cut-with-thumbnail.jpg",
                            insertExif(jpeg, 1, encodeImage(toImage(original).scaledToWidth(16), "jpeg"))),
             "cut short"},
            {writeTruncated("cut.png", encodeSyntheticPhoto(0, 20)), "cut short"},
            {writeTruncated("cut.webp", encodeSyntheticPhoto(0, 20, "webp")), "cut short"},
            {writeTruncated("cut.bmp", encodeSyntheticPhoto(0, 20, "bmp")), "cut short"},
            {writeTruncated("cut.ppm", encodeSyntheticPhoto(0, 20, "ppm")), "cut short"},
            {writeTruncated("cut.tiff", encodeSyntheticPhoto(0, 20, "tiff")), "cut short"},
            {writeTruncated("cut.tga", encodeTarga(original, false)), "cut short"},
            {writeTruncated("cut-run-length.tga", encodeTarga(original, true)), "cut short"},
            {writeTruncated("cut.heic", readFile(getFixturePath("portrait.heic"))), "cut short"},
            {temporaryDirectory.writeFile("scrambled.png", corrupted), "damaged"}};
        QStringList arguments{"identify", "--json", library};
        for (const auto& [path, cause] : causes)
            arguments << path;
        const ProcessResult result = runCli(arguments << temporaryDirectory.writeFile("good.jpg", jpeg));
        QCOMPARE(result.status, 1);
        QString messages;
        for (const int line : makeIndices(getElementCount(causes))) {
            const QString error = result.parseJson(line).value("error").toString();
            QVERIFY2(error.contains(causes[line].second), qPrintable(causes[line].first + ": " + error));
            messages += causes[line].first + ": " + error + '\n';
        }
        QCOMPARE(result.parseJson(getElementCount(causes)).value("faces")[0]["name"].toString(), getSyntheticName(0));
        // libpng and libtiff print lines of their own, which nothing switches off.
        QVERIFY2(result.standardError.endsWith(messages) && !result.standardError.contains("qt."),
                 qPrintable(result.standardError));
    }

    void reportsPermissionDenied()
    {
        if (!canDropPrivileges())
            QSKIP("File permissions do not bind this process.");
        const QString unreadablePath = temporaryDirectory.writeFile("closed.png", encodeSyntheticPhoto(0, 20));
        const QString nestedPath = temporaryDirectory.writeFile("closed/inside.png", encodeSyntheticPhoto(0, 20));
        QFile::setPermissions(unreadablePath, {});
        QFile::setPermissions(temporaryDirectory / "closed", {});
        const ProcessResult result = runCli({"find", "--json", unreadablePath, nestedPath,
                                             temporaryDirectory.writeFile("open.png", encodeSyntheticPhoto(0, 20))},
                                            {.unprivileged = true});
        QFile::setPermissions(temporaryDirectory / "closed", QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
        QCOMPARE(result.status, 1);
        VERIFY_CONTAINS(result.standardError, unreadablePath + ": permission denied");
        VERIFY_CONTAINS(result.standardError, nestedPath + ": permission denied");
        QCOMPARE(result.parseJson(2).value("faces").toArray().size(), 1);
    }

    void rejectsOversizedImageFromHeader()
    {
        static_assert(maxPhotoMegapixels >= 200);
        QByteArray jpeg = encodeSyntheticPhoto(0, 0, "jpeg");
        jpeg.replace(jpeg.indexOf("\xFF\xC0") + 5, 4, "\x4E\x20\x4E\x20");
        QByteArray targa = encodeTarga(original, true);
        targa.replace(12, 4, "\x20\x4E\x20\x4E");
        QByteArray heic = readFile(getFixturePath("portrait.heic"));
        heic.replace(heic.indexOf("ispe") + 8, 8, QByteArray::fromHex("00004e20 00004e20"));
        const QByteArray png = QByteArray::fromHex("89504e470d0a1a0a 0000000d 49484452 00004e20 00004e20 0802000000 "
                                                   "6c12d16e 00000001 49444154 00 00000000");
        for (const QByteArray& bytes : {jpeg, targa, heic, png, QByteArray("P5 20000 20000 255\n0")}) {
            const Expected<Photo> photo = decodePhoto(bytes);
            QVERIFY(!photo.has_value());
            QCOMPARE(photo.error().getCode(), ErrorCode::LimitExceeded);
            VERIFY_CONTAINS(getErrorMessage(photo.error()), "20000 x 20000");
        }
    }

    void thinAndTinyPhotosHaveNoFace()
    {
        for (const QSize size : {QSize(1, 1), {2, 3}, {9000, 1}, {3, 9000}}) {
            const QString path =
                temporaryDirectory.writeFile("thin.png", encodeImage(toImage(original).scaled(size), "png"));
            QVERIFY(getValueOrThrow(extractFaces({path}, {})).faces.empty());
            QCOMPARE(getElementCount(importPhotos(listPersonPhotos({path}, "Ada"), nullptr).filesWithoutFace), 1);
        }
    }
};

const bool isPhotoTestRegistered = registerTest<PhotoTest>();

#include "photo_test.moc"
