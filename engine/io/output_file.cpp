#include <cairn/error.hpp>
#include <cairn/output_file.hpp>
#include <cerrno>
#include <fstream>
#include <iostream>
#include <random>
#include <string>
#include <system_error>
#include <utility>

namespace cairn {
namespace {

namespace fs = std::filesystem;

/// The path to write to before the target is replaced by a rename. It is in the target's folder, because a rename is
/// atomic only within one file system. Whatever is left at the path is removed at the end.
class TemporaryFile {
public:
    explicit TemporaryFile(const fs::path& target)
        : target_(fs::weakly_canonical(target)),
          path_(target_.parent_path() / (".cairn-" + std::to_string(std::random_device()()) + ".part")) {}
    TemporaryFile(const TemporaryFile&) = delete;
    TemporaryFile& operator=(const TemporaryFile&) = delete;
    ~TemporaryFile() {
        std::error_code ignored;
        fs::remove(path_, ignored);
    }

    [[nodiscard]] const fs::path& path() const { return path_; }

    void replace_target() const {
        if (fs::exists(target_)) fs::permissions(path_, fs::status(target_).permissions());
        fs::rename(path_, target_);
    }

private:
    fs::path target_;
    fs::path path_;
};

void require_good(const std::ostream& stream) {
    if (!stream) throw std::system_error(errno, std::generic_category());
}

void append_to(const fs::path& path, const std::function<void(std::ostream&)>& contents) {
    std::ofstream stream(path, std::ios::binary | std::ios::app);
    require_good(stream);
    contents(stream);
    stream.close();
    require_good(stream);
}

/// The standard stream that already writes to this file, if one does. Opening the file again would give a second file
/// offset, and the two writers would overwrite each other.
std::ostream* standard_stream_to(const fs::path& path) {
    std::error_code ignored;
    if (fs::equivalent(path, "/dev/stdout", ignored)) return &std::cout;
    return fs::equivalent(path, "/dev/stderr", ignored) ? &std::clog : nullptr;
}

/// Whether the path names an open file descriptor, as /dev/fd/3 does, or is a link to such a path.
bool names_descriptor(fs::path path) {
    for (std::error_code ignored; fs::is_symlink(path); path = path.parent_path() / fs::read_symlink(path)) {
        if (fs::equivalent(path.parent_path(), "/dev/fd", ignored)) return true;
    }
    return false;
}

Error cannot_write(const fs::path& path, const std::system_error& cause) {
    return {Error::Kind::BadInput, path.string() + ": cannot be written: " + cause.code().message()};
}

}  // namespace

OutputFile::OutputFile(fs::path path) : path_(std::move(path)) {
    if (!path_.has_filename()) throw Error(Error::Kind::BadInput, '"' + path_.string() + "\" is not a file's name");
    try {
        is_stream_ = fs::is_other(path_) || standard_stream_to(path_) != nullptr || names_descriptor(path_);
        // A stream is not opened as a test: closing a pipe again would give its reader an end of file.
        if (is_stream_) return;
        if (fs::exists(path_)) require_good(std::ofstream(path_, std::ios::app));
        require_good(std::ofstream(TemporaryFile(path_).path()));
    } catch (const std::system_error& cause) {
        throw cannot_write(path_, cause);
    }
}

void OutputFile::write(const std::function<void(std::ostream&)>& contents) const {
    try {
        if (std::ostream* standard = standard_stream_to(path_)) {
            contents(*standard);
            require_good(standard->flush());
        } else if (is_stream_) {
            append_to(path_, contents);
        } else {
            const TemporaryFile temporary(path_);
            append_to(temporary.path(), contents);
            temporary.replace_target();
        }
    } catch (const std::system_error& cause) {
        throw cannot_write(path_, cause);
    }
}

}  // namespace cairn
