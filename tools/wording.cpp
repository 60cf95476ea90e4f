#include "wording.hpp"

#include <iomanip>
#include <sstream>

#include "io/spelling.hpp"

namespace cairn::tool {

std::string counted(int count, const std::string& singular, const std::string& plural) {
    if (count == 1) return "1 " + singular;
    return std::to_string(count) + ' ' + (plural.empty() ? singular + 's' : plural);
}

std::string with_decimals(double value, int decimals) {
    std::ostringstream text;
    text << std::fixed << std::setprecision(decimals) << value;
    return text.str();
}

std::string rounded(double value) {
    std::ostringstream text;
    text << std::setprecision(3) << value;
    return text.str();
}

std::string numbered(const std::string& kind, std::size_t index, const std::string& name) {
    return kind + ' ' + std::to_string(index) + (name.empty() ? "" : " (" + in_quotes(name) + ')');
}

std::string memory_size(std::size_t bytes) {
    const double mebibytes = static_cast<double>(bytes) / (1 << 20);
    return mebibytes < 1024 ? with_decimals(mebibytes, 1) + " MiB" : with_decimals(mebibytes / 1024, 1) + " GiB";
}

std::string hash_text(std::uint64_t hash) {
    std::ostringstream text;
    text << std::hex << std::setfill('0') << std::setw(16) << hash;
    return text.str();
}

}  // namespace cairn::tool
