# Reads a list of source files, and checks their includes. check.sh gives the rules.

function fault(message) {
    print message
    ++faults
}

# The longest of the keys of `entries` that a path starts with, or "".
function entry_of(path, entries,    entry, longest) {
    for (entry in entries) {
        if (index(path, entry) == 1 && length(entry) > length(longest)) longest = entry
    }
    return longest ""
}

# The project's file that an include names, or "" for a system header.
function resolve(file, name,    i, folder) {
    folder = file
    sub(/[^\/]*$/, "", folder)
    if ((folder name) in sources) return folder name
    for (i = 1; i in roots; ++i) {
        if ((roots[i] name) in sources) return roots[i] name
    }
    return ""
}

function is_excepted(layer, header,    i, paths) {
    split(excepted[layer], paths, " ")
    for (i = 2; i in paths; ++i) {
        if (index(header, paths[i]) == 1) return 1
    }
    return 0
}

function check(file, place, header,    own, other) {
    own = entry_of(file, rank)
    other = entry_of(header, rank)
    if (header ~ /compute\/launch\.hpp$/ && entry_of(file, launches_nothing) != "")
        fault(place ": " own " may launch no kernels")
    if (own == other) return
    if (rank[other] >= rank[own]) {
        fault(place ": includes " header ", but " other " is not below " own)
    } else if (rank[own] > rank[last_private_layer] && header !~ /\/include\/cairn\// && !is_excepted(own, header)) {
        fault(place ": includes " header ", but " own " may use only public headers")
    }
}

BEGIN {
    count = split(layers, lines, "\n")
    for (i = 1; i <= count; ++i) {
        for (k = split(lines[i], words, " "); k > 0; --k) rank[words[k]] = i
    }
    for (i = split(exceptions, lines, "\n"); i > 0; --i) {
        if (split(lines[i], words, " ") > 0) excepted[words[1]] = lines[i]
    }
    for (k = split(passive, words, " "); k > 0; --k) launches_nothing[words[k]] = 1
    split("solver_kernels/ solver_kernels/include/ engine/ engine/include/ engine/io/include/ demos/ tools/", roots, " ")
}

{ sources[files[NR] = $0] = 1 }

END {
    for (f = 1; f <= NR; ++f) {
        file = files[f]
        if (entry_of(file, rank) == "") {
            fault(file ": its folder is in no layer; add it to tests/layers/check.sh")
            continue
        }
        for (number = 1; (getline line <file) > 0; ++number) {
            if (line !~ /^[ \t]*#[ \t]*include/ || split(line, parts, /["<>]/) < 3) continue
            if (parts[2] ~ /(^|\/)\.\.\//) fault(file ":" number ": name " parts[2] " from the top of its library")
            if ((header = resolve(file, parts[2])) != "") check(file, file ":" number, header)
        }
        close(file)
    }
    if (!faults) print "The includes of " NR " files all point downward."
    exit faults > 0
}
