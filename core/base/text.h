#pragma once

#include <QStringList>

#include <algorithm>
#include <optional>
#include <span>

namespace ef {

/// A person's name as it is stored: one Unicode form, single spaces, no control characters.
QString normaliseName(const QString& name);

/// normaliseName for a name that the user typed. Throws Error if it is empty or too long.
QString validateName(const QString& name);

/// Orders "s2" before "s10" and ignores case, the same way in every locale.
bool compareNatural(const QString& a, const QString& b);

enum class Noun { Face, Photo, Person, File, Group };

/// "1 face", "2,000 faces".
QString formatCount(int count, Noun noun);

/// "a, b and 3 more".
QString formatList(const QStringList& names, int maxListedCount);

/// 0.123 as "12.3%".
QString formatPercent(double fraction, int decimals = 1);

/// A name made safe to use as one file name on any system.
QString sanitiseFileName(const QString& name);

/// With an apostrophe in front if a spreadsheet would run it as a formula.
QString escapeSpreadsheetFormula(const QString& text);

/// A quoted CSV field that a spreadsheet will not run as a formula.
QString escapeCsvField(const QString& text);

/// UTF-8 with the byte order mark that spreadsheets need. Text fields must have been through escapeCsvField.
QByteArray encodeCsv(const QList<QStringList>& rows);

/// The enumerator whose value is the index of `name` in `names`.
template <typename Enum>
std::optional<Enum> findEnumerator(std::span<const char* const> names, const QString& name)
{
    const auto found = std::ranges::find(names, name, [](const char* text) { return QString(text); });
    return found == names.end() ? std::nullopt : std::optional(static_cast<Enum>(found - names.begin()));
}

} // namespace ef
