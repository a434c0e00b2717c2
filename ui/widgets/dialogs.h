#pragma once

#include "core/face/face.h"

#include <QBoxLayout>
#include <QCompleter>
#include <QDialog>
#include <QDialogButtonBox>
#include <QWidget>

// None of these waits: each calls back if the user goes ahead.
namespace ef::ui {

using TextAction = std::function<void(const QString&)>;

/// A dialog that deletes itself, with `buttons` under `content`.
QDialog* createDialog(QWidget* parent, const QString& title, QBoxLayout* content,
                      QDialogButtonBox::StandardButtons buttons);

/// `verb` labels the button that goes ahead. Cancel is the default.
void promptForConfirmation(QWidget* parent, const QString& question, const QString& verb,
                           const std::function<void()>& action);

void promptForDirectory(QWidget* parent, const QString& title, const TextAction& action);
/// A path inside `parent` where nothing is yet, so that an export replaces nothing.
QString findUnusedDirectory(const QString& parent, const QString& name);
void promptForFile(QWidget* parent, const QString& title, const QString& filter, const TextAction& action);
void promptForPhotos(QWidget* parent, const std::function<void(const std::vector<PhotoSource>&)>& action);
/// The path always ends in a suffix of `filters`. If the action throws Error, the user is told.
void promptForSavePath(QWidget* parent, const QString& suggestedName, const QStringList& filters,
                       const TextAction& action);
/// Offers the names that contain the typed text in any letter case. It never completes by itself, which would turn a
/// new "Ann" into the existing "Anna".
QCompleter* createNameCompleter(const QStringList& names, QObject* parent);

/// The one of `names` that differs from `typedName` in letter case alone, if none is equal; otherwise `typedName`.
QString resolveName(const QString& typedName, const QStringList& names);

/// Offers the given names, and takes a new one too.
void promptForName(QWidget* parent, const QString& question, const QStringList& names, const QString& initialName,
                   const TextAction& action);
void promptForFace(QWidget* parent, const QString& person, const Faces& faces,
                   const std::function<void(const FacePtr&)>& action);
void showList(QWidget* parent, const QString& title, const QStringList& lines);

/// Gives a widget a context menu, also reached by keyboard, that copies or saves what it shows.
/// `promptExport`, if given, replaces the prompt for a PNG file.
void addImageExportActions(QWidget* widget, const std::function<QImage()>& getImage,
                           const std::function<void()>& promptExport = {});

} // namespace ef::ui
