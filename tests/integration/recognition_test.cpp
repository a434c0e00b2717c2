#include "core/workflows/evaluation/report.h"
#include "core/workflows/sample.h"
#include "core/workflows/verification.h"
#include "tests/support/core_support.h"

using namespace ef;
using namespace ef::test;

class RecognitionTest : public QObject {
    Q_OBJECT

    static constexpr int personCount = 6;
    ModelCachePtr models;

    static FacePtr wrapAsPrecroppedFace(const cv::Mat& pixels)
    {
        return createPrecroppedFace(getValueOrThrow(loadPhoto({{}, toImage(pixels)})), {});
    }

    /// The same crop under another photo's hash, with a little noise.
    static FacePtr createNoisyCopy(const FacePtr& face, int seed, double noise)
    {
        auto copy = std::make_shared<Face>(*face);
        cv::Mat noiseImage(face->getCrop().size(), CV_8U);
        cv::RNG(seed + 1).fill(noiseImage, cv::RNG::UNIFORM, 0, noise + 1);
        copy->images.crop = cv::Mat(face->getCrop() + noiseImage);
        copy->photoHash = computeContentHash(face->photoHash + QByteArray::number(seed));
        return copy;
    }

    static Faces getProbes(int first, int count)
    {
        Faces faces;
        for (const int person : makeIndices(count))
            faces.push_back(getSyntheticFace(first + person, 20));
        return faces;
    }

private slots:
    void initTestCase()
    {
        setThreadCount();
        models = std::make_shared<ModelCache>(loadSampleCohort, createSyntheticLibrary(personCount, 6));
    }

    void everyMethodRanksTrueLabelFirst()
    {
        for (const Method method : getMethods()) {
            const auto results = identify(*models, getProbes(0, personCount), method);
            int correctCount = 0;
            for (const int person : makeIndices(personCount)) {
                QCOMPARE(results[person].method, method);
                QVERIFY(std::ranges::is_sorted(results[person].candidates, std::greater(), &Candidate::score));
                correctCount += results[person].candidates.at(0).name == getSyntheticName(person) ? 1 : 0;
            }
            QVERIFY2(correctCount >= personCount - 1, qPrintable(method->name));
        }
    }

    void identifyRejectsImpostors()
    {
        const auto countAccepted = [&](const Faces& faces) {
            return std::ranges::count(identify(*models, faces, findMethod("texture")), Verdict::Known,
                                      &Identification::verdict);
        };
        QCOMPARE_GE(countAccepted(getProbes(0, personCount)), personCount - 1);
        QCOMPARE_LE(countAccepted(getProbes(50, 12)), 3);
        cv::Mat noise(96, 96, CV_8UC3);
        cv::RNG(1).fill(noise, cv::RNG::UNIFORM, 0, 256);
        for (const cv::Mat& pixels : {noise, cv::Mat(96, 96, CV_8UC3, cv::Scalar::all(128))}) {
            const Identification result =
                identify(*models, {wrapAsPrecroppedFace(pixels)}, findMethod("texture")).front();
            QCOMPARE(getVerdictName(result.verdict), "not-a-face");
            QVERIFY(result.getName().isEmpty());
        }
    }

    void pixelMethodsDecideForThemselves()
    {
        LibraryHeader header = models->getLibrary().getHeader();
        header.settings.componentCount = 1;
        const ModelCache weak(loadSampleCohort, std::make_shared<Library>(header, models->getLibrary().getRecords()));
        const auto countNamed = [&](Method method, const IdentifyOptions& options) {
            return std::ranges::count(identify(weak, getProbes(0, personCount), method, {}, options), Verdict::Known,
                                      &Identification::verdict);
        };
        QCOMPARE_LT(countNamed(getBaselineMethod(), {}), countNamed(getTextureMethod(), {}));
        QCOMPARE(countNamed(getBaselineMethod(), {.alwaysNames = true}), personCount);
        for (const float offset : {-0.1F, 0.1F}) {
            const float distance = identify(weak, getProbes(0, 1), getBaselineMethod()).front().distanceFromSpace;
            QCOMPARE(identify(weak, getProbes(0, 1), getBaselineMethod(), {}, {.faceThreshold = distance + offset})
                             .front()
                             .verdict == Verdict::NotAFace,
                     offset < 0);
        }
    }

    void sweepWorksWithOnePhotoEach()
    {
        Split split{createSyntheticLibrary(personCount, 1), {}, {}, {}};
        for (const int person : makeIndices(personCount))
            split.test.append_range(createRecords(person, 2, 0));
        const Evaluation evaluation = evaluate(split, {.methods = {getBaselineMethod()}, .isFull = true});
        QCOMPARE(evaluation.sweep.back().componentCount, personCount - 1);
        QVERIFY(!evaluation.sweep.back().validation);
        QCOMPARE(evaluation.trainingOverlapCount, personCount);
    }

    void smallSingleSessionGalleriesAcceptGenuineProbes()
    {
        for (const int count : {1, 2, 3, 4}) {
            const auto results = identify(ModelCache(loadSampleCohort, createSyntheticLibrary(count, 5)),
                                          getProbes(0, count), findMethod("texture"));
            for (const int person : makeIndices(count))
                QCOMPARE(results[person].getName(), getSyntheticName(person));
        }
    }

    void identifyReportsEnrolledPhoto()
    {
        const auto results =
            identify(*models, {getSyntheticFace(2, 0), getSyntheticFace(2, 20)}, findMethod("classic"));
        QCOMPARE(results[0].enrolledName, getSyntheticName(2));
        QCOMPARE(results[0].candidates.at(0).closest, getSyntheticFace(2, 0));
        QVERIFY(results[1].enrolledName.isEmpty());
    }

    void verifyAcceptsOnlyTrueLabel()
    {
        for (const int person : makeIndices(personCount)) {
            const Verification result =
                verify(*models, getSyntheticName(person), getSyntheticFace(1, 20), {getTextureMethod()});
            QCOMPARE(result.decision, person == 1 ? MatchDecision::Match : MatchDecision::NonMatch);
            QCOMPARE(result.margin > 0, result.isMatch());
        }
        QCOMPARE(captureErrorCode([&] { verify(*models, "Nobody", getSyntheticFace(1, 20), {}); }),
                 ErrorCode::UnknownPerson);
    }

    void degenerateLibrariesGiveFiniteScores_data()
    {
        QTest::addColumn<QString>("kind");
        for (const char* kind : {"one photo", "one person", "one photo each", "identical", "blank"})
            QTest::newRow(kind) << kind;
    }

    void degenerateLibrariesGiveFiniteScores()
    {
        QFETCH(QString, kind);
        const FacePtr blank = wrapAsPrecroppedFace(cv::Mat(96, 96, CV_8UC3, cv::Scalar::all(0)));
        Edit edit;
        for (const int row : makeIndices(kind == "one photo" ? 1 : 4)) {
            if (kind == "identical" || kind == "blank")
                edit.added.push_back({0, getSyntheticName(row / 2),
                                      createNoisyCopy(kind == "blank" ? blank : getSyntheticFace(0, 0), row, 0)});
            else
                edit.added.push_back(kind == "one photo each" ? createRecords(row, 1)[0] : createRecords(0, 1, row)[0]);
        }
        const ModelCache degenerate(loadSampleCohort, applyEdit(Library(), edit).library);
        QCOMPARE_LT(degenerate.getEigenspace()->getComponentCount(), degenerate.getLibrary().getFaceCount());
        for (const Method method : getMethods()) {
            for (const Identification& result :
                 identify(degenerate, {getSyntheticFace(0, 0), getSyntheticFace(0, 20), blank}, method)) {
                QCOMPARE(getElementCount(result.candidates), degenerate.getLibrary().getGallery().personCount);
                float sum = result.margin + result.confidence + result.distanceFromSpace;
                for (const Candidate& candidate : result.candidates)
                    sum += candidate.score;
                QVERIFY2(std::isfinite(sum), qPrintable(method->name));
            }
        }
    }

    void emptyLibraryRejectsEveryProbe()
    {
        const ModelCache emptyModels(loadSampleCohort, std::make_shared<Library>());
        QCOMPARE(identify(emptyModels, {getSyntheticFace(0, 0)}, findMethod("svm")).at(0).verdict, Verdict::Unknown);
        QCOMPARE(captureErrorCode([&] { std::ignore = emptyModels.getEigenspace(); }), ErrorCode::NotEnoughData);
        QCOMPARE(captureErrorCode([&] { getValueOrThrow(tryCreateHoldoutSplit(*createSyntheticLibrary(3, 1), 0)); }),
                 ErrorCode::NotEnoughData);
    }

    void storedModelsMatchFittedModels()
    {
        const TemporaryDirectory temporaryDirectory;
        createLibrary(temporaryDirectory / "a", models->getLibrary(), OverwritePolicy::Refuse);
        const ModelCache fitted(loadSampleCohort, readLibrary(temporaryDirectory / "a"),
                                {.file = temporaryDirectory / "a"});
        const ModelCache loaded(loadSampleCohort, readLibrary(temporaryDirectory / "a"),
                                {.file = temporaryDirectory / "a"});
        for (const Method method : getMethods()) {
            const Matrix scores = fitted.getRecogniser(method)->computeScores(getProbes(0, 2), {});
            fitted.store();
            QVERIFY(scores.isApprox(loaded.getRecogniser(method)->computeScores(getProbes(0, 2), {}), 1e-3F));
        }
        QVERIFY(!loaded.hasUnsavedModels());

        const ModelCache relabelled(
            loadSampleCohort,
            commitToFile(temporaryDirectory / "a", createRelabelEdit({1}, getSyntheticName(3))).library,
            {.file = temporaryDirectory / "a"});
        relabelled.prepare();
        QVERIFY(relabelled.hasUnsavedModels());
    }

    void provisionalModelIdentifiesNewPerson()
    {
        Edit edit{.settings = Settings{.method = getTextureMethod(), .pixels = {.side = 32}}};
        for (const int row : makeIndices(1010))
            edit.added.push_back({0, getSyntheticName(row % personCount),
                                  createNoisyCopy(getSyntheticFace(row % personCount, row / personCount % 6), row, 9)});
        const TemporaryDirectory temporaryDirectory;
        const ModelOptions options{.file = temporaryDirectory / "a", .componentCount = 10};
        createLibrary(options.file, *applyEdit(Library(), edit).library, OverwritePolicy::Refuse);
        const ModelCache before(loadSampleCohort, readLibrary(options.file), options);
        before.prepare();
        before.store();
        QVERIFY(!before.isProvisional());

        const ModelCache after(loadSampleCohort, commitToFile(options.file, {.added = createRecords(30, 5)}).library,
                               options);
        QCOMPARE(identify(after, {getSyntheticFace(30, 20)}, findMethod("texture")).at(0).candidates.at(0).name,
                 getSyntheticName(30));
        QVERIFY(after.isProvisional() && !after.hasUnsavedModels());
        QCOMPARE(getRowCount(after.getEigenspace()->weights), 1015);
    }

    void splitKeepsNearDuplicatesTogether()
    {
        // Distinct synthetic identities simulate one person's dissimilar photos.
        Edit edit;
        for (const int image : makeIndices(12)) {
            for (const int copy : makeIndices(3))
                edit.added.push_back(
                    {0, getSyntheticName(image % 2), createNoisyCopy(getSyntheticFace(50 + image, 20), copy, 4)});
        }
        const LibraryPtr library = applyEdit(Library(), edit).library;
        for (const unsigned seed : {0, 1, 2}) {
            const Split split = getValueOrThrow(tryCreateHoldoutSplit(*library, seed));
            QCOMPARE(split.train->getFaceCount() + getElementCount(split.test), 36);
            QCOMPARE(split.train->getGallery().personCount, 2);
            for (const FaceRecord& testRecord : split.test) {
                for (const FaceRecord& trainRecord : split.train->getRecords())
                    QVERIFY(trainRecord.face->source != testRecord.face->source);
            }
            QCOMPARE(getValueOrThrow(tryCreateHoldoutSplit(*library, seed)).test.front().id, split.test.front().id);
        }
    }

    void fullEvaluationReportsEverySection()
    {
        const QString formula = "=1+1";
        Split split{applyEdit(models->getLibrary(),
                              createRelabelEdit(models->getLibrary().getFaceIds(getSyntheticName(0)), formula))
                        .library,
                    {{0, formula, getSyntheticFace(0, 20)}, {0, formula, nullptr}},
                    getProbes(50, 4),
                    {}};
        for (int person = 1; person < personCount; ++person)
            split.test.push_back(createRecords(person, 1, 20).front());
        const Evaluation evaluation =
            evaluate(split, {.methods = listUsableMethods(getTextureMethod(), {}), .isFull = true, .runsLadder = true});
        const AccuracyCounter& top1 = evaluation.methods.front().top1;
        QCOMPARE(top1.probeCount, personCount + 1);
        QCOMPARE(top1.correctCount, personCount); // The photo without a face counts as wrong.
        QVERIFY(top1.getConfidenceInterval().first < top1.getAccuracy() &&
                top1.getAccuracy() < top1.getConfidenceInterval().second);
        for (const MethodResult& result : evaluation.methods) {
            QVERIFY(std::ranges::is_sorted(result.errorRates.value_or(ErrorRates()).curve, std::greater(),
                                           &OperatingPoint::fpir));
            QVERIFY(result.errorRates && result.verdicts);
            QCOMPARE_LE(result.verdicts.value_or(VerdictCounts()).namedCorrectly, result.top1.correctCount);
        }
        // One configuration has one accuracy, wherever the report gives it.
        const double svmAccuracy =
            std::ranges::find(evaluation.methods, getClassifierMethod(), &MethodResult::method)->top1.getAccuracy();
        QCOMPARE(evaluation.sweep.back().test, svmAccuracy);
        QCOMPARE(evaluation.ablations.front().accuracy, svmAccuracy);
        QCOMPARE(evaluation.ladder.back().settings.method, getMethods().back());

        const QJsonObject json = toJson(evaluation);
        QCOMPARE(json["accuracy"].toDouble(), top1.getAccuracy());
        QCOMPARE(json["strangers"].toInt(), 4);
        QCOMPARE(json["methods"].toArray().size(), getElementCount(getMethods()));
        QCOMPARE(json["per_person"].toArray().size(), getElementCount(getMethods()) * personCount);
        QCOMPARE(json["steps"].toArray().size(), 5);
        QCOMPARE(json["accuracy_by_components"].toArray().size(), getElementCount(evaluation.sweep));
        QVERIFY(!QJsonDocument(json).toJson().replace(R"("validation": null)", "").contains("null"));

        const QString csv = QString::fromUtf8(toCsv(evaluation));
        VERIFY_CONTAINS(csv, "section,method,item,measure,value\r\n");
        VERIFY_CONTAINS(csv, "per_person,texture,\"'=1+1\",accuracy,0.5\r\n");
        VERIFY_CONTAINS(csv, "summary,texture,\"\",tested,7\r\n");
    }

    void realFacesAreRecognised()
    {
        const QString directory = findTestData("pins-small");
        if (directory.isEmpty())
            QSKIP("Set EIGENFACES_TEST_DATA to a directory that contains pins-small.");
        DirectoryScan scan = scanDirectory(directory);
        const QStringList selectedNames = scan.getPersonNames().mid(0, 5);
        std::erase_if(scan.files, [&](const LabelledFile& file) { return !selectedNames.contains(file.person); });
        const LibraryPtr library = createLibraryFromImport(importPhotos(scan, nullptr), {}, directory);
        const Evaluation evaluation =
            evaluate(getValueOrThrow(tryCreateHoldoutSplit(*library, 0)), {{findMethod("texture")}});
        QCOMPARE_GT(evaluation.methods.front().top1.getAccuracy(), 0.7);
    }
};

const bool isRecognitionTestRegistered = registerTest<RecognitionTest>();

#include "recognition_test.moc"
