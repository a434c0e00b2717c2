#include "core/workflows/capture_session.h"
#include "tests/support/core_support.h"

using namespace ef;
using namespace ef::test;

class CaptureSessionTest : public QObject {
    Q_OBJECT

    static constexpr int descriptorSize = 64;

    /// Frames with different `appearance` have orthogonal descriptors. The face's source records both numbers.
    static TrackedFace createTrackedFace(int trackId, int appearance, bool isBlurred = false)
    {
        auto face = std::make_shared<Face>();
        face->source = QString("%1/%2").arg(trackId).arg(appearance);
        face->images.crop.create(cropSide, cropSide, CV_8U);
        cv::RNG(1).fill(face->images.crop, cv::RNG::UNIFORM, 0, 256);
        if (isBlurred)
            cv::blur(face->images.crop, face->images.crop, {5, 5});
        TrackedFace tracked;
        tracked.id = trackId;
        tracked.face = face;
        tracked.descriptor = RowVector::Unit(descriptorSize, appearance);
        return tracked;
    }

    static QStringList listKeyFrames(const CaptureSession& session)
    {
        QStringList sources;
        for (const FacePtr& face : session.selectKeyFrames())
            sources << face->source;
        sources.sort();
        return sources;
    }

private slots:
    void requiresThreeFrames()
    {
        CaptureSession session(0);
        for (const int frame : makeIndices(3)) {
            QVERIFY(session.selectKeyFrames().empty());
            session.addFrame({});
            session.addFrame({createTrackedFace(1, frame)});
        }
        QCOMPARE(getElementCount(session.selectKeyFrames()), 3);
    }

    void endsAfterThreeSecondsAndThreeFrames()
    {
        CaptureSession session(0);
        for (const int frame : makeIndices(3)) {
            QCOMPARE_LT(session.getProgress(60'000), 1.0);
            session.addFrame({createTrackedFace(1, frame)});
        }
        QCOMPARE(session.getProgress(1500), 0.5);
        QCOMPARE(session.getProgress(3000), 1.0);
    }

    void followsInitialMainFace()
    {
        CaptureSession session(0);
        session.addFrame({createTrackedFace(5, 0), createTrackedFace(6, 10)});
        for (const int frame : {1, 2})
            session.addFrame({createTrackedFace(6, 10), createTrackedFace(5, frame)});
        QCOMPARE(listKeyFrames(session), QStringList({"5/0", "5/1", "5/2"}));
    }

    void lostTrackIsReacquiredOnlyBySimilarFace()
    {
        CaptureSession session(1);
        session.addFrame({createTrackedFace(1, 0)});
        session.addFrame({createTrackedFace(2, 10)});
        QCOMPARE(session.getTrackId(), 1);
        session.addFrame({createTrackedFace(2, 10), createTrackedFace(3, 0)});
        QCOMPARE(session.getTrackId(), 3);
    }

    void keyFramesExcludeBlurredAndDuplicateFrames()
    {
        CaptureSession session(1);
        for (const int appearance : {8, 9})
            session.addFrame({createTrackedFace(1, appearance, true)});
        for (const int frame : makeIndices(6))
            session.addFrame({createTrackedFace(1, frame % 2)});
        QCOMPARE(listKeyFrames(session), QStringList({"1/0", "1/1"}));
    }

    void keyFrameCountIsLimited()
    {
        CaptureSession session(1);
        for (const int frame : makeIndices(descriptorSize))
            session.addFrame({createTrackedFace(1, frame)});
        QCOMPARE(getElementCount(session.selectKeyFrames()), 16);
    }
};

const bool isCaptureSessionTestRegistered = registerTest<CaptureSessionTest>();

#include "capture_session_test.moc"
