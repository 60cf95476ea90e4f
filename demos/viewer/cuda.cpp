#include "viewer/cuda.hpp"

#include <dlfcn.h>

#include <cairn/error.hpp>
#include <string>

namespace cairn::viewer {
namespace {

// The values and signatures are those of cuda.h and cudaGL.h. A result of 0 is success.
using Address = unsigned long long;
constexpr unsigned kNonBlockingStream = 1;
constexpr unsigned kWriteDiscard = 2;

struct Driver {
    /// Becomes a pointer to a function of any type.
    struct Symbol {
        void* address;

        template <class Function>
        operator Function*() const {
            return reinterpret_cast<Function*>(address);
        }
    };

    Symbol load(const char* name) {
        void* const address = library ? dlsym(library, name) : nullptr;
        complete = complete && address;
        return {address};
    }

    void* library = dlopen("libcuda.so.1", RTLD_NOW);
    bool complete = true;

    int (*context_of)(void*, void**) = load("cuStreamGetCtx");
    int (*push_context)(void*) = load("cuCtxPushCurrent_v2");
    int (*pop_context)(void**) = load("cuCtxPopCurrent_v2");
    int (*create_stream)(void**, unsigned) = load("cuStreamCreate");
    int (*destroy_stream)(void*) = load("cuStreamDestroy_v2");
    int (*wait_for)(void*) = load("cuStreamSynchronize");
    int (*allocate)(Address*, std::size_t) = load("cuMemAlloc_v2");
    int (*free)(Address) = load("cuMemFree_v2");
    int (*copy)(Address, Address, std::size_t, void*) = load("cuMemcpyDtoDAsync_v2");
    int (*copy_to_host)(void*, Address, std::size_t) = load("cuMemcpyDtoH_v2");
    int (*share)(void**, unsigned, unsigned) = load("cuGraphicsGLRegisterBuffer");
    int (*unshare)(void*) = load("cuGraphicsUnregisterResource");
    int (*map)(unsigned, void**, void*) = load("cuGraphicsMapResources");
    int (*unmap)(unsigned, void**, void*) = load("cuGraphicsUnmapResources");
    int (*mapped_address)(Address*, std::size_t*, void*) = load("cuGraphicsResourceGetMappedPointer_v2");
};

const Driver& driver() {
    static const Driver loaded;
    return loaded;
}

void check(int result) {
    if (result == 0) return;
    throw Error(Error::Kind::Device,
                "CUDA could not copy the poses (error " + std::to_string(result) + "); try --device cpu");
}

/// Makes a context this thread's for a while.
class InContext {
public:
    explicit InContext(void* context) : pushed_(driver().push_context(context) == 0) {}
    InContext(const InContext&) = delete;
    InContext& operator=(const InContext&) = delete;
    ~InContext() {
        void* popped = nullptr;
        if (pushed_) driver().pop_context(&popped);
    }

private:
    bool pushed_;
};

}  // namespace

bool has_cuda_driver() {
    return driver().complete;
}

DeviceBuffer::~DeviceBuffer() {
    if (!address_) return;
    const InContext in(context_);
    driver().free(address_);
}

void DeviceBuffer::assign(const void* source, std::size_t bytes, void* stream) {
    check(driver().context_of(stream, &context_));
    const InContext in(context_);
    bytes_ = 0;
    if (bytes == 0) return;
    if (bytes > capacity_) {
        if (address_) driver().free(address_);
        address_ = capacity_ = 0;
        check(driver().allocate(&address_, 2 * bytes));
        capacity_ = 2 * bytes;
    }
    check(driver().copy(address_, reinterpret_cast<Address>(source), bytes, stream));
    check(driver().wait_for(stream));
    bytes_ = bytes;
}

void DeviceBuffer::copy_to_host(void* target) const {
    const InContext in(context_);
    check(driver().copy_to_host(target, address_, bytes_));
}

SharedBuffer::SharedBuffer(unsigned gl_buffer, const DeviceBuffer& like) : context_(like.context_) {
    const InContext in(context_);
    // On the world's stream, a copy would wait for the step that is running.
    check(driver().create_stream(&stream_, kNonBlockingStream));
    if (driver().share(&resource_, gl_buffer, kWriteDiscard) != 0) resource_ = nullptr;
}

SharedBuffer::~SharedBuffer() {
    const InContext in(context_);
    if (resource_) driver().unshare(resource_);
    driver().destroy_stream(stream_);
}

bool SharedBuffer::assign(const DeviceBuffer& source) {
    const InContext in(context_);
    if (!resource_ || driver().map(1, &resource_, stream_) != 0) return false;
    Address target = 0;
    std::size_t room = 0;
    const bool copied = driver().mapped_address(&target, &room, resource_) == 0 && room >= source.bytes_ &&
                        driver().copy(target, source.address_, source.bytes_, stream_) == 0;
    const bool unmapped = driver().unmap(1, &resource_, stream_) == 0;
    // The source may be written again as soon as its frame is dropped.
    return driver().wait_for(stream_) == 0 && copied && unmapped;
}

}  // namespace cairn::viewer
