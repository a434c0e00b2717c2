#include "core/base/text.h"

#include "core/base/error.h"

#include <QCollator>
#include <QObject>
#include <QRegularExpression>

namespace ef {

QString normaliseName(const QString& name)
{
    QString normalised = name.simplified();
    normalised.removeIf([](QChar character) { return character.category() == QChar::Other_Control; });
    // Last, because a removal can bring two spaces, or a letter and its accent, together.
    return normalised.simplified().normalized(QString::NormalizationForm_C);
}

QString validateName(const QString& name)
{
    constexpr int maxNameLength = 255;
    QString normalised = normaliseName(name);
    if (normalised.isEmpty() || normalised.size() > maxNameLength)
        throw Error(ErrorCode::InvalidArgument,
                    QObject::tr("A name must have between 1 and %1 characters.").arg(maxNameLength));
    return normalised;
}

bool compareNatural(const QString& a, const QString& b)
{
    thread_local const QCollator collator = [] {
        QCollator natural(QLocale::English);
        natural.setNumericMode(true);
        return natural;
    }();
    const int order = collator.compare(a, b);
    return order != 0 ? order < 0 : a < b;
}

QString formatCount(int count, Noun noun)
{
    const std::array<std::pair<QString, QString>, 5> forms{{{QObject::tr("%L1 face"), QObject::tr("%L1 faces")},
                                                            {QObject::tr("%L1 photo"), QObject::tr("%L1 photos")},
                                                            {QObject::tr("%L1 person"), QObject::tr("%L1 people")},
                                                            {QObject::tr("%L1 file"), QObject::tr("%L1 files")},
                                                            {QObject::tr("%L1 group"), QObject::tr("%L1 groups")}}};
    const auto& [singular, plural] = forms[static_cast<int>(noun)];
    return (count == 1 ? singular : plural).arg(count);
}

QString formatList(const QStringList& names, int maxListedCount)
{
    const QString first = names.mid(0, maxListedCount).join(", ");
    return names.size() > maxListedCount
               ? QObject::tr("%1 and %2 more").arg(first, QString::number(names.size() - maxListedCount))
               : first;
}

QString formatPercent(double fraction, int decimals)
{
    return QObject::tr("%L1%").arg(100 * fraction, 0, 'f', decimals);
}

QString sanitiseFileName(const QString& name)
{
    static const QRegularExpression unsafePattern(R"([/\\:*?"<>|]|^[.\-]|\.$)");
    static const QRegularExpression devicePattern(R"(^(con|prn|aux|nul|com\d|lpt\d)(\.|$))",
                                                  QRegularExpression::CaseInsensitiveOption);
    QString sanitised = normaliseName(name).left(60);
    // A lone surrogate has no encoding as a file name.
    if (!sanitised.isEmpty() && sanitised.back().isHighSurrogate())
        sanitised.chop(1);
    sanitised.replace(unsafePattern, "_");
    return sanitised.isEmpty() || sanitised.contains(devicePattern) ? '_' + sanitised : sanitised;
}

QString escapeSpreadsheetFormula(const QString& text)
{
    const bool isFormula = !text.isEmpty() && QStringView(u"=+-@\t\r").contains(text.front());
    return isFormula ? '\'' + text : text;
}

QString escapeCsvField(const QString& text)
{
    return '"' + escapeSpreadsheetFormula(text).replace('"', "\"\"") + '"';
}

QByteArray encodeCsv(const QList<QStringList>& rows)
{
    QByteArray bytes = "\xEF\xBB\xBF";
    for (const QStringList& row : rows)
        bytes += row.join(',').toUtf8() + "\r\n";
    return bytes;
}

} // namespace ef
