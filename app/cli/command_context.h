#pragma once

#include "core/base/error.h"
#include "core/image/directory_scan.h"
#include "core/recognition/settings.h"

#include <QCommandLineParser>
#include <QJsonArray>

namespace ef::cli {

/// One run of a command: its arguments, its output and its exit status.
class CommandContext {
public:
    static constexpr int maxComponentOption = 1'000'000;

    explicit CommandContext(const QCommandLineParser& parser);

    [[nodiscard]] QString getArgument(int index) const { return m_arguments[index]; }
    [[nodiscard]] QStringList getArgumentsFrom(int index) const { return m_arguments.mid(index); }
    [[nodiscard]] bool hasOption(const QString& option) const;

    /// These throw Error with the code Usage for a value that is missing or out of range.
    [[nodiscard]] QString getTextOption(const QString& option) const;
    [[nodiscard]] double getNumberOption(const QString& option, double minimum, double maximum,
                                         double defaultValue) const;
    [[nodiscard]] int getIntOption(const QString& option, int minimum, int maximum, int defaultValue) const;
    /// Every value of an option that may be repeated.
    [[nodiscard]] QStringList getTextOptions(const QString& option) const { return m_parser.values(option); }
    [[nodiscard]] std::vector<qint64> getIdOptions(const QString& option) const;
    [[nodiscard]] std::optional<PhotoLayout> getLayoutOption() const;
    /// A distance, if the option was given.
    [[nodiscard]] std::optional<float> getThresholdOption(const QString& option) const;
    /// With the settings that options give.
    [[nodiscard]] Settings applySettingOverrides(Settings settings) const;

    /// Shows progress on a terminal.
    [[nodiscard]] const TaskContext& getTask() const { return m_task; }

    /// A result: one line of JSON with --json, otherwise the text.
    void print(const QJsonObject& json, const QString& plain) const;
    /// The result for a photo that could not be used. It makes the exit status 1.
    void printFailure(const QString& photo, const QString& cause);
    void markFailed() { m_status = 1; }
    [[nodiscard]] int getExitStatus() const { return m_status; }

private:
    const QCommandLineParser& m_parser;
    QStringList m_arguments;
    TaskContext m_task;
    int m_status = 0;
};

QString formatMethodNames();

/// Says so if --components asks for more than the `availableCount` that the rank allows.
void reportComponentLimit(const CommandContext& context, int availableCount);

void writeOutput(const QString& text);
/// A line on standard error.
void printDiagnostic(const QString& message);
/// Lists them on standard error, and gives them as JSON.
QJsonArray reportSkipped(const std::vector<SkippedFile>& skipped);
QJsonArray encodeBox(const cv::Rect2f& box);
QString formatBox(const cv::Rect2f& box);

} // namespace ef::cli
