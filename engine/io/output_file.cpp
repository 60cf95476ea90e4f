#include <cairn/error.hpp>
#include <cairn/output_file.hpp>
#include <cerrno>
#include <fstream>
#include <random>
#include <string>
#include <system_error>
#include <utility>

namespace cairn {
namespace {

namespace fs = std::filesystem;

/// A new file beside the one that it will replace, because a rename is atomic only within one file system.
class Draft {
public:
    explicit Draft(const fs::path& target)
        : target_(fs::weakly_canonical(target)),
          path_(target_.parent_path() / (".cairn-" + std::to_string(std::random_device()()) + ".part")) {}
    Draft(const Draft&) = delete;
    Draft& operator=(const Draft&) = delete;
    ~Draft() {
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

void require_good(const std::ofstream& stream) {
    if (!stream) throw std::system_error(errno, std::generic_category());
}

void write_directly(const fs::path& path, const std::function<void(std::ostream&)>& contents) {
    std::ofstream stream(path, std::ios::binary);
    require_good(stream);
    contents(stream);
    stream.close();
    require_good(stream);
}

/// Pipes and devices can't be replaced, and opening one just to try it would end its reader's input.
bool is_stream(const fs::path& path) {
    return fs::is_other(path);
}

Error cannot_write(const fs::path& path, const std::system_error& cause) {
    return {Error::Kind::BadInput, path.string() + ": cannot be written: " + cause.code().message()};
}

}  // namespace

OutputFile::OutputFile(fs::path path) : path_(std::move(path)) {
    if (!path_.has_filename()) throw Error(Error::Kind::BadInput, '"' + path_.string() + "\" is not a file's name");
    try {
        if (is_stream(path_)) return;
        if (fs::exists(path_)) require_good(std::ofstream(path_, std::ios::app));
        require_good(std::ofstream(Draft(path_).path()));
    } catch (const std::system_error& cause) {
        throw cannot_write(path_, cause);
    }
}

void OutputFile::write(const std::function<void(std::ostream&)>& contents) const {
    try {
        if (is_stream(path_)) {
            write_directly(path_, contents);
        } else {
            const Draft draft(path_);
            write_directly(draft.path(), contents);
            draft.replace_target();
        }
    } catch (const std::system_error& cause) {
        throw cannot_write(path_, cause);
    }
}

}  // namespace cairn
