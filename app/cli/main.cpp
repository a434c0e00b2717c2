#include "app/cli/commands.h"
#include "core/base/parallel.h"

#include <QCoreApplication>
#include <QLoggingCategory>

#include <csignal>

namespace ef::cli {
namespace {

struct Command {
    QString name;
    QString arguments; ///< As shown; a last one that ends in "..." may be repeated.
    QString summary;
    QString details;
    QList<QCommandLineOption> options;
    void (*run)(CommandContext&);
};

std::vector<Command> listCommands()
{
    const auto tr = [](const char* text) { return QObject::tr(text); };
    const QCommandLineOption method(
        "method", tr("One of %1; %2 for a new library by default.").arg(formatMethodNames(), getDefaultMethod()->name),
        "M");
    const QCommandLineOption components("components",
                                        tr("How many eigenfaces the methods with a K use; 150 by default."), "K");
    const QCommandLineOption rate(
        "stranger-rate", tr("The share of strangers that may be named, from 0.001 to 0.3; 0.01 by default."), "R");
    const QCommandLineOption library("library", tr("The library whose eigenfaces are used; the sample by default."),
                                     "LIB");
    const QCommandLineOption threshold("threshold", tr("With --method classic: the largest distance that matches."),
                                       "T");
    const QCommandLineOption faceThreshold("face-threshold",
                                           tr("The largest distance from face space that counts as a face."), "T");
    const QList<QCommandLineOption> settings{
        method,
        components,
        rate,
        {"align", tr("How faces are aligned for the eigenfaces: none, box, eyes or landmarks (the default)."), "A"},
        {"face-size", tr("The side of a face in pixels, from 16 to 128; 64 by default."), "N"},
        {"no-equalise", tr("Do not equalise grey levels.")},
        {"equalise", tr("Equalise grey levels (the default).")},
        {"no-whiten", tr("Do not whiten the weights for the SVM.")},
        {"whiten", tr("Whiten the weights for the SVM (the default).")},
        {"drop", tr("Leave out the first N eigenfaces, from 0 to 10."), "N"},
        {"layout",
         tr("What names the people in DIR: folders, names (in the file names), person (all one) or files (each its "
            "own); guessed by default."),
         "L"}};
    const auto output = [](const QString& description, const QString& value) {
        return QCommandLineOption({"o", "output"}, description, value);
    };
    return {
        {"train", "DIR", tr("Make a library from a folder of photos."),
         tr("DIR has one subfolder for each person, or their names in the file names. If the library exists, photos "
            "that it lacks are added to it."),
         settings + QList{output(tr("The library file (required)."), "LIB"),
                          QCommandLineOption("replace", tr("Start the library afresh if it exists."))},
         runTrain},
        {"enroll",
         "LIB NAME PHOTO...",
         tr("Add photos of one person."),
         tr("It takes the main face of each photo, and creates LIB if need be. A PHOTO may be a folder."),
         {},
         runEnroll},
        {"remove", "LIB NAME", tr("Remove a person, and every trace of them."), {}, {}, runRemove},
        {"scan",
         "LIB DIR...",
         tr("Find and group every face of an unsorted album."),
         tr("It creates LIB if need be. Run again, it reads only what is new, follows moved photos, and resumes an "
            "interrupted scan."),
         {},
         runScan},
        {"faces",
         "LIB",
         tr("List every face, with its cluster or its person."),
         {},
         {{"person", tr("Only this person's confirmed faces."), "NAME"}},
         runFaces},
        {"label",
         "LIB NAME",
         tr("Name clusters or single faces."),
         tr("The faces command lists the numbers. Both options may be repeated."),
         {{"cluster", tr("Every face of this cluster."), "N"},
          {"face", tr("This face."), "ID"},
          {"reject", tr("Record that they are not NAME instead.")}},
         runLabel},
        {"photos",
         "LIB",
         tr("List or export the photos that show some people."),
         tr("No photo and no existing sidecar is changed."),
         {{"person", tr("Only photos with this person. Repeat it for people together."), "NAME"},
          output(tr("Copy the photos into this folder."), "DIR"),
          {"sidecars", tr("Write names and face regions as PHOTO.xmp, beside the copies or else beside the photos.")}},
         runPhotos},
        {"identify",
         "LIB PHOTO...",
         tr("Name every face in photos, or say unknown."),
         tr("A PHOTO may be a folder."),
         {method, components, rate, faceThreshold, {"always-name", tr("Name the nearest person, however unlike.")}},
         runIdentify},
        {"verify",
         "LIB NAME PHOTO...",
         tr("Say whether each photo's main face is that person."),
         tr("The score is the margin over the threshold. \"No\" is a result, so the exit status stays 0."),
         {method, components, rate, threshold},
         runVerify},
        {"compare",
         "PHOTO PHOTO",
         tr("Say whether two photos show one person."),
         {},
         {method, library, components, rate, threshold},
         runCompare},
        {"project",
         "LIB PHOTO...",
         tr("Print a picture's eigenface weights and its distance from face space."),
         tr("A picture in which no face is detected is taken whole."),
         {components, faceThreshold, {"csv", tr("Also write the weights to this file."), "FILE"}},
         runProject},
        {"reconstruct",
         "LIB PHOTO",
         tr("Rebuild a face from its first K eigenfaces."),
         tr("The error is in grey levels (0 to 255) squared."),
         {{"components", tr("How many eigenfaces to use; the library's K by default."), "K"},
          output(tr("The picture to write (required)."), "OUT.png")},
         runReconstruct},
        {"find",
         "PHOTO...",
         tr("Find the faces in photos."),
         tr("The scales and the step steer the eigen, plain and textbook detectors. The last two use a library's own "
            "eigenfaces, and report one face unless --faces says otherwise."),
         {{"detector", tr("yunet (the default), haar, eigen, plain or textbook."), "D"},
          library,
          components,
          {"min-scale", tr("The smallest factor by which the photo is resized; it finds the largest faces."), "S"},
          {"max-scale", tr("The largest factor; it finds the smallest faces."), "S"},
          {"step", tr("How much the factor changes from one scale to the next, as a share of it."), "S"},
          {"faces", tr("Report at most this many faces in each photo."), "N"},
          output(tr("Write the photo with its boxes drawn."), "OUT.png"),
          {"crops", tr("Write each face into this folder."), "DIR"}},
         runFind},
        {"evaluate", "DIR", tr("Measure accuracy on photos that the fit has not seen."),
         tr("DIR is a folder of photos or a library. Without --test, it uses DIR's train and test folders if it has "
            "those, or else sets a seeded fifth of the photos aside. Test people who are not in the training set count "
            "as strangers."),
         settings +
             QList<QCommandLineOption>{
                 {"test", tr("A folder of test photos."), "DIR"},
                 {"strangers", tr("A folder of people who should get no name."), "DIR"},
                 {"seed", tr("Chooses the photos that are set aside; 0 by default."), "N"},
                 {"full", tr("Also try every method, each K, each step switched off, and every threshold.")},
                 {"ladder", tr("Also build up from plain eigenfaces to the best method, one change at a time.")},
                 {"folds", tr("Also cross-validate DIR with this many folds."), "N"},
                 {"pairs", tr("Also verify pairs of training faces by their distance, at every threshold.")},
                 {"csv", tr("Also write the report to this file."), "FILE"}},
         runEvaluate},
        {"info", "LIB", tr("List a library's people and settings."), {}, {}, runInfo},
        {"export",
         "LIB",
         tr("Write the eigenfaces and weights for NumPy and spreadsheets."),
         tr("It writes mean.npy, eigenfaces.npy, eigenvalues.npy, total_variance.npy, pixels.npy, weights.csv and "
            "eigenfaces.png."),
         {output(tr("The folder to write into (required)."), "DIR"),
          {"components", tr("How many eigenfaces; all that are stored by default."), "K"}},
         runExport},
    };
}

QString formatOverview(const std::vector<Command>& commands)
{
    QString text = QObject::tr("Usage: eigenfaces-cli COMMAND [options] ARGUMENTS\n"
                               "Eigenfaces and face recognition, on this machine alone.\n\nCommands:\n");
    for (const Command& command : commands)
        text += QString("  %1 %2\n").arg(command.name + ' ' + command.arguments, -25).arg(command.summary);
    return text + QObject::tr("\nExample:\n  eigenfaces-cli train photos -o friends.eigenfaces\n"
                              "  eigenfaces-cli identify friends.eigenfaces party.jpg\n\n"
                              "eigenfaces-cli COMMAND --help lists a command's options. All take --json.\n"
                              "The exit status is 0, 1 for a failure, or 2 for wrong usage.\n");
}

int runCommand(const Command& command, const QStringList& arguments)
{
    QCommandLineParser parser;
    parser.setApplicationDescription((command.summary + '\n' + command.details).trimmed());
    parser.addOptions(command.options);
    parser.addOptions({{"json", QObject::tr("Print one JSON object, or one line for each photo.")},
                       {"threads", QObject::tr("How many cores to use; all by default."), "N"},
                       {{"h", "help"}, QObject::tr("Show this help.")}});
    if (!parser.parse(arguments))
        throw Error(ErrorCode::Usage, parser.errorText());
    const QString usage = QObject::tr("Usage: eigenfaces-cli %1 [options] %2").arg(command.name, command.arguments);
    if (parser.isSet("help")) {
        writeOutput(usage + '\n' + parser.helpText().section('\n', 1));
        return 0;
    }
    const qsizetype requiredCount = command.arguments.count(' ') + 1;
    const qsizetype actualCount = parser.positionalArguments().size();
    if (actualCount < requiredCount || (actualCount > requiredCount && !command.arguments.endsWith("...")))
        throw Error(ErrorCode::Usage, usage);
    CommandContext context(parser);
    setThreadCount(context.getIntOption("threads", 1, 1024, 0));
    command.run(context);
    return context.getExitStatus();
}

int dispatch(QStringList arguments)
{
    const std::vector<Command> commands = listCommands();
    if (arguments.size() < 2)
        throw Error(ErrorCode::Usage, formatOverview(commands).trimmed());
    const QString name = arguments.takeAt(1);
    if (name == "--help" || name == "-h" || name == "help" || name == "--version") {
        writeOutput(name == "--version" ? "eigenfaces-cli " EIGENFACES_VERSION "\n" : formatOverview(commands));
        return 0;
    }
    const auto command = std::ranges::find(commands, name, &Command::name);
    if (command == commands.end())
        throw Error(ErrorCode::Usage, QObject::tr("There is no command \"%1\". See eigenfaces-cli --help.").arg(name));
    return runCommand(*command, arguments);
}

} // namespace
} // namespace ef::cli

int main(int argc, char** argv)
{
    const QCoreApplication application(argc, argv);
    // A photo that cannot be read gets one message of ours, with its name. The decoders' own name no file.
    QLoggingCategory::setFilterRules("*.info=false\n*.warning=false\nqt.imageformats.*=false");

    // A limit on file size is then an error like a full disk, and not the end of the process.
    std::signal(SIGXFSZ, SIG_IGN);
    try {
        return ef::cli::dispatch(QCoreApplication::arguments());
    } catch (const ef::Error& error) {
        ef::cli::printDiagnostic(ef::getErrorMessage(error));
        return error.getCode() == ef::ErrorCode::Usage ? 2 : 1;
    } catch (const std::exception& error) {
        ef::cli::printDiagnostic(ef::getErrorMessage(error));
        return 1;
    }
}
