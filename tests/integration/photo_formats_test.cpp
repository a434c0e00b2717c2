#include "core/image/memory_budget.h"
#include "tests/support/core_support.h"

#include <QBuffer>
#include <QImageWriter>
#include <QtEndian>

#include <avif/avif.h>
#include <jxl/encode_cxx.h>

#include <thread>

using namespace ef;
using namespace ef::test;

class PhotoFormatsTest : public QObject {
    Q_OBJECT

    TemporaryDirectory temporaryDirectory;
    const cv::Mat original = generateSyntheticFace(firstPerson, 20);

    /// Each tag's values, all stored as 32-bit integers.
    using TiffDirectory = std::map<quint16, std::vector<quint32>>;

    template <typename Integer>
    static QByteArray packLittleEndian(Integer value)
    {
        value = qToLittleEndian(value);
        return {reinterpret_cast<const char*>(&value), sizeof(value)};
    }

    static QByteArray packBigEndian(qsizetype value)
    {
        return packLittleEndian(std::byteswap(static_cast<quint32>(value)));
    }

    static QByteArray copyPixels(const cv::Mat& pixels)
    {
        const cv::Mat continuous = pixels.clone();
        return {continuous.ptr<char>(), static_cast<qsizetype>(continuous.total() * continuous.elemSize())};
    }

    static cv::Mat convertColours(const cv::Mat& pixels, int code)
    {
        cv::Mat converted;
        cv::cvtColor(pixels, converted, code);
        return converted;
    }

    /// Appends `directory` to a TIFF file, and makes it the first. Returns its offset.
    static quint32 appendTiffDirectory(QByteArray& file, const TiffDirectory& directory)
    {
        constexpr std::array<quint16, 2> byteTags{33422, 50706};
        QByteArray entries = packLittleEndian<quint16>(directory.size());
        for (const auto& [tag, values] : directory) {
            const bool holdsBytes = std::ranges::contains(byteTags, tag);
            entries += packLittleEndian(tag) + packLittleEndian<quint16>(holdsBytes ? 1 : 4) +
                       packLittleEndian<quint32>(holdsBytes ? 4 : values.size()) +
                       packLittleEndian<quint32>(values.size() == 1 ? values.front() : file.size());
            for (const quint32 value : values)
                file += packLittleEndian(value);
        }
        const auto offset = static_cast<quint32>(file.size());
        file.replace(0, 8, QByteArray("II*\0", 4) + packLittleEndian(offset));
        file += entries + QByteArray(4, 0);
        return offset;
    }

    /// Appends the pixels as one strip, and returns the tags that describe them.
    static TiffDirectory appendTiffStrip(QByteArray& file, const cv::Mat& pixels)
    {
        const auto makeValues = [](qsizetype value) { return std::vector{static_cast<quint32>(value)}; };
        const QByteArray strip = copyPixels(pixels);
        file += strip;
        return {{256, makeValues(pixels.cols)},
                {257, makeValues(pixels.rows)},
                {258, makeValues(8 * static_cast<int>(pixels.elemSize1()))},
                {259, {1}},
                {262, {2}},
                {273, makeValues(file.size() - strip.size())},
                {277, makeValues(pixels.channels())},
                {278, makeValues(pixels.rows)},
                {279, makeValues(strip.size())}};
    }

    /// A thumbnail, whose subdirectory holds 16-bit RGGB sensor data.
    [[nodiscard]] QByteArray encodeDng(quint32 compression = 1) const
    {
        cv::Mat_<quint16> mosaic(original.size());
        mosaic.forEach([&](quint16& value, const int* position) {
            const double level = original.at<cv::Vec3b>(position)[2 - position[0] % 2 - position[1] % 2] / 255.0;
            value = cv::saturate_cast<quint16>(65535 * std::pow(level, 2.2));
        });
        QByteArray file(8, 0);
        TiffDirectory thumbnail = appendTiffStrip(file, original(cv::Rect(0, 0, 16, 20)));
        TiffDirectory sensor{{254, {0}}, {259, {compression}}, {262, {32803}}, {33421, {2, 2}}, {33422, {0x02010100}}};
        sensor.merge(appendTiffStrip(file, mosaic));
        thumbnail.insert({{254, {1}}, {330, {appendTiffDirectory(file, sensor)}}, {50706, {0x0401}}});
        appendTiffDirectory(file, thumbnail);
        return file;
    }

    [[nodiscard]] QByteArray encodeJpegXl() const
    {
        const JxlEncoderPtr encoder = JxlEncoderMake(nullptr);
        JxlBasicInfo info;
        JxlEncoderInitBasicInfo(&info);
        info.xsize = original.cols;
        info.ysize = original.rows;
        JxlEncoderSetBasicInfo(encoder.get(), &info);
        JxlColorEncoding encoding;
        JxlColorEncodingSetToSRGB(&encoding, JXL_FALSE);
        JxlEncoderSetColorEncoding(encoder.get(), &encoding);
        const JxlPixelFormat format{3, JXL_TYPE_UINT8, JXL_NATIVE_ENDIAN, 0};
        const QByteArray pixels = copyPixels(convertColours(original, cv::COLOR_BGR2RGB));
        JxlEncoderAddImageFrame(JxlEncoderFrameSettingsCreate(encoder.get(), nullptr), &format, pixels.data(),
                                pixels.size());
        JxlEncoderCloseInput(encoder.get());
        QByteArray file(pixels.size(), 0);
        auto* next = reinterpret_cast<uint8_t*>(file.data());
        size_t unusedSize = file.size();
        JxlEncoderProcessOutput(encoder.get(), &next, &unusedSize);
        return file.chopped(static_cast<qsizetype>(unusedSize));
    }

    /// A still image is stored so that its rotation and mirroring restore it.
    [[nodiscard]] QByteArray encodeAvif(int frameCount) const
    {
        cv::Mat pixels = convertColours(original, cv::COLOR_BGR2RGBA);
        if (frameCount == 1)
            pixels = pixels.t();
        const std::unique_ptr<avifImage, decltype(&avifImageDestroy)> image(
            avifImageCreate(pixels.cols, pixels.rows, 8, AVIF_PIXEL_FORMAT_YUV420), avifImageDestroy);
        if (frameCount == 1) {
            image->transformFlags = AVIF_TRANSFORM_IROT | AVIF_TRANSFORM_IMIR;
            image->irot.angle = 1;
        }
        avifRGBImage source;
        avifRGBImageSetDefaults(&source, image.get());
        source.pixels = pixels.data;
        source.rowBytes = pixels.step;
        avifImageRGBToYUV(image.get(), &source);
        const std::unique_ptr<avifEncoder, decltype(&avifEncoderDestroy)> encoder(avifEncoderCreate(),
                                                                                  avifEncoderDestroy);
        encoder->speed = AVIF_SPEED_FASTEST;
        encoder->maxQuantizer = 10;
        for (int frame = 0; frame < frameCount; ++frame)
            avifEncoderAddImage(encoder.get(), image.get(), 1, AVIF_ADD_IMAGE_FLAG_NONE);
        avifRWData output{};
        avifEncoderFinish(encoder.get(), &output);
        const QByteArray file(reinterpret_cast<const char*>(output.data), static_cast<qsizetype>(output.size));
        avifRWDataFree(&output);
        return file;
    }

    /// The HEIC fixture with a reference from one image to two. A new `meta` box at the end leaves the offsets valid.
    static QByteArray encodeHeicWithSharedReference(const QByteArray& type)
    {
        const auto makeBox = [](const QByteArray& content) { return packBigEndian(content.size() + 4) + content; };
        QByteArray file = readFile(getFixturePath("portrait.heic"));
        const qsizetype typeOffset = file.indexOf("meta");
        const QByteArray meta = file.mid(typeOffset, qFromBigEndian<quint32>(file.constData() + typeOffset - 4) - 4);
        return file.replace(typeOffset, 4, "free") +
               makeBox(meta +
                       makeBox("iref" + QByteArray(4, 0) + makeBox(type + QByteArray::fromHex("0001 0002 0002 0003"))));
    }

    /// 32 bits for each pixel, with channel masks.
    [[nodiscard]] QByteArray encodeBmp(quint32 headerSize) const
    {
        const QByteArray pixels = copyPixels(convertColours(original, cv::COLOR_BGR2BGRA));
        QByteArray file = "BM";
        for (const qint64 field : std::initializer_list<qint64>{14 + headerSize + pixels.size(), 0, 14 + headerSize,
                                                                headerSize, original.cols, -original.rows, 0x200001, 3,
                                                                pixels.size(), 0, 0, 0, 0, 0xFF0000, 0xFF00, 0xFF, 0})
            file += packLittleEndian(static_cast<quint32>(field));
        return file.left(14 + headerSize) + pixels;
    }

    [[nodiscard]] QByteArray encodeJpeg(bool isProgressive) const
    {
        QBuffer buffer;
        QImageWriter writer(&buffer, "jpeg");
        writer.setQuality(92);
        writer.setProgressiveScanWrite(isProgressive);
        writer.write(toImage(original));
        return buffer.data();
    }

    static QByteArray insertPngExif(QByteArray png, const QByteArray& exif)
    {
        const QByteArray chunk = "eXIf" + exif;
        quint32 crc = ~0U;
        for (const char byte : chunk) {
            crc ^= static_cast<uchar>(byte);
            for (int bit = 0; bit < 8; ++bit)
                crc = (crc >> 1) ^ (crc % 2 * 0xEDB88320);
        }
        return png.insert(png.size() - 12, packBigEndian(exif.size()) + chunk + packBigEndian(~crc));
    }

    static QByteArray encodeWebpWithExif(const QImage& image, const QByteArray& exif)
    {
        const auto makeChunk = [](const QByteArray& type, const QByteArray& data) {
            return type + packLittleEndian<quint32>(data.size()) + data;
        };
        const QByteArray plain = encodeImage(image, "webp", 95);
        const QByteArray features = packLittleEndian(8) + packLittleEndian(image.width() - 1).left(3) +
                                    packLittleEndian(image.height() - 1).left(3);
        return makeChunk("RIFF", "WEBP" + makeChunk("VP8X", features) + plain.mid(plain.indexOf("VP8 ")) +
                                     makeChunk("EXIF", exif));
    }

    [[nodiscard]] bool decodesToOriginal(const QByteArray& file) const
    {
        const Expected<Photo> photo = decodePhoto(file);
        if (!photo)
            qWarning("%s", photo.error().what());
        return photo && photo->pixels.size() == original.size() && cv::PSNR(photo->pixels, original) > 30;
    }

    static bool isRefusedAs(ErrorCode code, const QByteArray& file)
    {
        const Expected<Photo> photo = decodePhoto(file);
        return !photo && photo.error().getCode() == code;
    }

private slots:
    void initTestCase() { setThreadCount(); }

    void decodesWholeFilesAndRefusesTruncatedOnes_data()
    {
        QTest::addColumn<QByteArray>("file");
        QTest::newRow("JPEG XL") << encodeJpegXl();
        QTest::newRow("rotated and mirrored AVIF") << encodeAvif(1);
        QTest::newRow("animated AVIF") << encodeAvif(2);
        QTest::newRow("BMP with a 52-byte header") << encodeBmp(52);
        QTest::newRow("BMP with a 56-byte header") << encodeBmp(56);
        QTest::newRow("JPEG without an end marker") << encodeJpeg(false).chopped(2);
        QTest::newRow("progressive JPEG without an end marker") << encodeJpeg(true).chopped(2);
        QTest::newRow("JPEG with a trailer for an end marker") << encodeJpeg(false).chopped(2) + "\xFF\xDA-SEFT";
    }

    void decodesWholeFilesAndRefusesTruncatedOnes()
    {
        QFETCH(QByteArray, file);
        QVERIFY(decodesToOriginal(file));
        QVERIFY(isRefusedAs(ErrorCode::Damaged, file.left(file.size() * 3 / 4)));
    }

    void refusesJpegCutAtAnyOffset()
    {
        for (const bool isProgressive : {false, true}) {
            const QByteArray file = encodeJpeg(isProgressive);
            for (qsizetype size = 2; size < file.size() - 16; size += 23) {
                QVERIFY2(isRefusedAs(ErrorCode::Damaged, file.left(size)), QByteArray::number(size));
                QVERIFY2(size > file.size() * 3 / 4 ||
                             isRefusedAs(ErrorCode::Damaged, file.left(size) + QByteArray(file.size(), 0)),
                         QByteArray::number(size));
            }
            QVERIFY(isRefusedAs(ErrorCode::Damaged, file.left(file.lastIndexOf("\xFF\xDA"))));
        }
    }

    void decodesHeicWithSharedReferences()
    {
        for (const char* type : {"auxl", "thmb"})
            QVERIFY2(decodesToOriginal(encodeHeicWithSharedReference(type)), type);
    }

    void decodesRawSensorDataAndNeverItsThumbnail()
    {
        const cv::Mat pixels = getValueOrThrow(decodePhoto(encodeDng())).pixels;
        QVERIFY(pixels.size() == original.size());
        cv::Mat_<float> correlation;
        cv::matchTemplate(pixels, original, correlation, cv::TM_CCOEFF_NORMED);
        QCOMPARE_GT(correlation(0), 0.9F);
        for (const int reduction : {2, 4}) {
            const Photo reduced = getValueOrThrow(decodePhoto(encodeDng(), original.rows / reduction));
            QVERIFY(reduced.pixels.size() == original.size() / reduction);
            QCOMPARE(reduced.scale, static_cast<float>(reduction));
        }
        constexpr quint32 unknownCompression = 60000;
        QVERIFY(isRefusedAs(ErrorCode::UnsupportedFormat, encodeDng(unknownCompression)));
    }

    void refusesTruncatedLossyDng()
    {
        // The directory precedes the JPEG data, as in Adobe's files.
        constexpr quint32 dataOffset = 512;
        const QByteArray jpeg = encodeJpeg(false);
        QByteArray file(8, 0);
        const auto width = static_cast<quint32>(original.cols);
        const auto height = static_cast<quint32>(original.rows);
        appendTiffDirectory(file, {{254, {0}},
                                   {256, {width}},
                                   {257, {height}},
                                   {258, {8, 8, 8}},
                                   {259, {34892}},
                                   {262, {34892}},
                                   {273, {dataOffset}},
                                   {277, {3}},
                                   {279, {static_cast<quint32>(jpeg.size())}},
                                   {50706, {0x0401}}});
        file = file.leftJustified(dataOffset, 0) + jpeg;
        QVERIFY(getValueOrThrow(decodePhoto(file)).pixels.size() == original.size());
        QVERIFY(isRefusedAs(ErrorCode::Damaged, file.chopped(jpeg.size() / 4)));
    }

    void appliesEveryExifOrientation()
    {
        for (int orientation = 1; orientation <= 8; ++orientation) {
            // The inverse of what the orientation asks of a viewer.
            QImage stored = toImage(original).mirrored(orientation % 4 >= 2, (orientation - 1) % 4 >= 2);
            if (orientation > 4)
                stored = stored.transformed(QTransform(0, 1, 1, 0, 0, 0));
            QByteArray exif(8, 0);
            appendTiffDirectory(exif, {{274, {static_cast<quint32>(orientation)}}});
            QVERIFY(decodesToOriginal(insertPngExif(encodeImage(stored, "png"), exif)));
            QVERIFY(decodesToOriginal(encodeWebpWithExif(stored, exif)));
            QVERIFY(decodesToOriginal(encodeWebpWithExif(stored, QByteArray("Exif\0\0", 6) + exif)));
            stored.setText("Raw profile type exif",
                           QString("\nexif\n%1\n%2\n").arg(exif.size()).arg(exif.toHex().constData()));
            QVERIFY(decodesToOriginal(encodeImage(stored, "png")));
        }
    }

    void reportsLackOfMemoryForValidTiff()
    {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
        QSKIP("A sanitizer cannot start under a limit on address space.");
#endif
        // Every row is the same strip.
        constexpr quint32 side = 15'000;
        QByteArray file(8, 0);
        TiffDirectory directory = appendTiffStrip(file, cv::Mat::zeros(1, side, CV_8UC3));
        directory[257] = {side};
        for (const quint16 tag : std::array<quint16, 2>{273, 279})
            directory[tag] = std::vector(side, directory[tag].front());
        appendTiffDirectory(file, directory);
        const ProcessResult result = waitForProcess(
            *startProcess("sh", {"-c", "ulimit -v 800000; OPENBLAS_NUM_THREADS=1 exec \"$@\"", "sh", getCliPath(),
                                 "find", "--threads", "1", temporaryDirectory.writeFile("large.tiff", file)}));
        QCOMPARE(result.status, 1);
        VERIFY_CONTAINS(result.standardError, "not enough memory for its 15000 x 15000 pixels");
    }

    void budgetBoundsConcurrentReservations()
    {
        for (const auto& [megabytes, expectedPeak] : {std::pair(4, 2), {30, 1}}) {
            MemoryBudget budget(10);
            std::atomic<int> holderCount = 0;
            std::array<int, 6> observedCounts{};
            std::vector<std::jthread> threads;
            threads.reserve(observedCounts.size());
            for (int& observedCount : observedCounts) {
                threads.emplace_back([&, byteCount = megabytes << 20] {
                    const MemoryBudget::Reservation reservation = budget.reserve(byteCount);
                    observedCount = ++holderCount;
                    std::this_thread::sleep_for(std::chrono::milliseconds(10));
                    --holderCount;
                });
            }
            threads.clear();
            QCOMPARE_LE(std::ranges::max(observedCounts), expectedPeak);
        }
    }

    void survivesMutatedFiles()
    {
        cv::RNG random(1);
        QByteArray exif(8, 0);
        appendTiffDirectory(exif, {{274, {6}}});
        for (const QByteArray& file :
             {encodeJpeg(false), encodeJpeg(true), encodeBmp(56), encodeHeicWithSharedReference("auxl"),
              encodeWebpWithExif(toImage(original), exif)}) {
            for (int iteration = 0; iteration < getIterationCount(40); ++iteration) {
                // The headers are at the start, and the EXIF block and item references at the end.
                QByteArray mutated = file;
                mutated[(file.size() + random.uniform(-40, 200)) % file.size()] ^=
                    static_cast<char>(1 << random.uniform(0, 3));
                const Expected<Photo> photo = decodePhoto(mutated);
                QVERIFY(photo ? photo->pixels.type() == CV_8UC3 : !getErrorMessage(photo.error()).isEmpty());
            }
        }
    }
};

const bool isPhotoFormatsTestRegistered = registerTest<PhotoFormatsTest>();

#include "photo_formats_test.moc"
