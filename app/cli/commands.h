#pragma once

#include "app/cli/command_context.h"
#include "core/library/library.h"

namespace ef::cli {

// library_commands.cpp
void runTrain(CommandContext& context);
void runEnroll(CommandContext& context);
void runRemove(CommandContext& context);
void runInfo(CommandContext& context);
void runExport(CommandContext& context);
/// A failed fit is an error. A failure to store the models only costs the next command some time.
void fitAndStore(const CommandContext& context, const LibraryPtr& library, const QString& path);
/// Before a long import, which would otherwise be thrown away.
void checkDirectoryIsWritable(const QString& path);

// album_commands.cpp
void runScan(CommandContext& context);
void runFaces(CommandContext& context);
void runLabel(CommandContext& context);
void runPhotos(CommandContext& context);

// recognition_commands.cpp
void runIdentify(CommandContext& context);
void runVerify(CommandContext& context);
void runCompare(CommandContext& context);

// projection_commands.cpp
void runReconstruct(CommandContext& context);
void runProject(CommandContext& context);

// find_command.cpp
void runFind(CommandContext& context);

// evaluate_command.cpp
void runEvaluate(CommandContext& context);

} // namespace ef::cli
