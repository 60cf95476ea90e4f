// Takes the importer's place in a build without Expat.
#include <cairn/import.hpp>
#include <cairn/input_file.hpp>

namespace cairn {

Import import_urdf(const std::filesystem::path& file, const ImportOptions& /*options*/) {
    refuse_file(file.string(), "this Cairn can't read URDF; install libexpat1-dev and build it with -DCAIRN_URDF=ON");
}

}  // namespace cairn
