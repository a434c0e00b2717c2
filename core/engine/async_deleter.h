#pragma once

#include <QThreadPool>

#include <memory>

namespace ef {

/// The same object, but another thread frees it: a large library or model would hold up the GUI thread.
template <typename Object>
std::shared_ptr<const Object> makeAsyncDeleted(std::shared_ptr<Object> owned)
{
    const Object* object = owned.get();
    return {object, [owned = std::move(owned)](const Object*) mutable {
                QThreadPool::globalInstance()->start([last = std::move(owned)] {});
            }};
}

} // namespace ef
