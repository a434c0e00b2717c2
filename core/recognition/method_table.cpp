#include "core/base/containers.h"
#include "core/face/face.h"
#include "core/recognition/method.h"

#include <QObject>

#include <ranges>

namespace ef {

// Each is defined in the file of its name in methods/.
Method describeClassicMethod();
Method describeFisherMethod();
Method describeNeuralMethod();
Method describeSvmMethod();
Method describeTextureMethod();

namespace {

auto listAllMethods()
{
    return std::array{
        describeClassicMethod(), describeFisherMethod(), describeSvmMethod(),
        describeTextureMethod(), describeNeuralMethod(),
    };
}

} // namespace

std::span<const Method> getMethods()
{
    static const std::vector methods(std::from_range, listAllMethods() | std::views::filter(isMethodAvailable));
    return methods;
}

Method findMethod(const QString& name)
{
    const auto methods = listAllMethods();
    const auto* found = std::ranges::find(methods, name, &MethodDescriptor::name);
    return found == methods.end() ? nullptr : *found;
}

bool isMethodAvailable(Method method)
{
    return method->isAvailable == nullptr || method->isAvailable();
}

bool usesEigenspace(Method method)
{
    return method->input == MethodInput::LeadingWeights || method->input == MethodInput::AllWeights;
}

Method getDefaultMethod()
{
    return isMethodAvailable(describeNeuralMethod()) ? describeNeuralMethod() : getTextureMethod();
}

Method getDefaultMethod(const Framing& framing)
{
    // A pre-cropped set lacks the surroundings that the network was trained on.
    return framing.isStandard() ? getDefaultMethod() : getTextureMethod();
}

Method getTextureMethod()
{
    return describeTextureMethod();
}

Method getBaselineMethod()
{
    return describeClassicMethod();
}

Method getClassifierMethod()
{
    return describeSvmMethod();
}

Expected<void> checkGalleryLimits(Method method, const std::vector<int>& facesPerPerson)
{
    const GalleryLimits& limits = method->limits;
    if (std::ranges::fold_left(facesPerPerson, 0, std::plus()) <= limits.maxFaceCount &&
        getElementCount(facesPerPerson) <= limits.maxPersonCount &&
        std::ranges::all_of(facesPerPerson, [&](int count) { return count <= limits.maxFacesPerPerson; }))
        return {};
    return makeFailure(ErrorCode::LimitExceeded,
                       QObject::tr("The %1 method takes at most %2 faces, %3 people and %4 faces of one person. Use "
                                   "%5, which has no such limit and is more accurate.")
                           .arg(method->name)
                           .arg(limits.maxFaceCount)
                           .arg(limits.maxPersonCount)
                           .arg(limits.maxFacesPerPerson)
                           .arg(getDefaultMethod()->name));
}

std::vector<Method> listUsableMethods(Method preferred, const std::vector<int>& facesPerPerson)
{
    std::vector<Method> methods;
    for (const Method method : getMethods()) {
        if (checkGalleryLimits(method, facesPerPerson))
            methods.insert(method == preferred ? methods.begin() : methods.end(), method);
    }
    return methods;
}

} // namespace ef
