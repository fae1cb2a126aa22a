# shellcheck shell=bash
# The libraries that hack/static links, from Debian's newest packages. They are put in $SYSROOT,
# for $ARCH, and the machine's own packages stay as they are.

# Each library goes by the name of its shared package, which scanners know and which has its licence.
# Of these we link the archive that Debian has built...
PREBUILT=(libc6 libjansson4 libnghttp2-14 libuv1 libyaml-0-2 zlib1g)
PREBUILT_ARCHIVES=(libc6-dev linux-libc-dev libjansson-dev libnghttp2-dev libuv1-dev libyaml-dev
    zlib1g-dev)
# ...and these we build from Debian's source, without the parts that Coracle does not use.
TRIMMED=(libssl3 libcurl4 libmicrohttpd12)

# Debian's hardening, and one section for each function, so that the linker can drop unused ones.
LIBRARY_FLAGS="-fPIE -fstack-protector-strong -D_FORTIFY_SOURCE=2 -ffunction-sections -fdata-sections"

apt_options() {
    local state=$CACHE/static-$ARCH/apt
    APT=(-qq -o "APT::Architecture=$ARCH" -o "APT::Architectures=$ARCH"
        -o "Dir::State=$state" -o Dir::State::status=/dev/null -o "Dir::Cache=$state"
        -o "Dir::Etc::sourcelist=$state/sources.list" -o Dir::Etc::sourceparts=/dev/null
        -o APT::Update::Error-Mode=any)
}

# Prints a sources.list for the machine's own mirrors of Debian, with their source packages.
debian_sources() {
    local keys=/usr/share/keyrings/debian-archive-keyring.gpg
    # shellcheck disable=SC2016 # apt fills in these variables
    apt-get indextargets --format '$(REPO_URI) $(RELEASE) main' \
        "Origin: Debian" "Created-By: Packages" "Component: main" | sort -u |
        sed "s|.*|deb [signed-by=$keys] &\ndeb-src [signed-by=$keys] &|"
}

update_static_lists() {
    local state=$CACHE/static-$ARCH/apt
    [[ $(debian_sources) ]] || update_package_lists
    [[ $(debian_sources) == *-security* ]] || die "apt has no mirror of Debian's security updates"
    mkdir -p "$state/lists/partial"
    debian_sources >"$state/sources.list"
    quietly apt-get "${APT[@]}" update
}

# Prints what the libraries are made from: each package's file name and checksum, and this script's.
current_recipe() {
    apt-get "${APT[@]}" download --print-uris "${PREBUILT[@]}" "${PREBUILT_ARCHIVES[@]}" \
        "${TRIMMED[@]}" | cut -d ' ' -f 2-
    sha256sum <"${BASH_SOURCE[0]}"
}

unpack_prebuilt() {
    local package
    quietly apt-get "${APT[@]}" download "${PREBUILT[@]}" "${PREBUILT_ARCHIVES[@]}" "${TRIMMED[@]}"
    for package in libc6 "${PREBUILT_ARCHIVES[@]}"; do
        dpkg-deb --extract "$package"_*.deb "$SYSROOT"
    done
    ln -s libuv_a.a "$SYSROOT/usr/lib/$TRIPLET/libuv.a"
    find "$SYSROOT/usr/lib" -name '*.so' -type l -delete
}

# Keeps each library's licence, and the record by which vulnerability scanners know it.
keep_notices() {
    local package text
    mkdir "$SYSROOT"/{licenses,packages}
    for package in "${PREBUILT[@]}" "${TRIMMED[@]}"; do
        dpkg-deb --field "$package"_*.deb >"$SYSROOT/packages/$package"
        dpkg-deb --fsys-tarfile "$package"_*.deb |
            tar --extract --to-stdout "./usr/share/doc/$package/copyright" \
                >"$SYSROOT/licenses/$package"
    done
    # The notices refer to these texts, and do not repeat them.
    for text in Apache-2.0 LGPL-2.1; do
        install -D -m 644 {/usr/share/common-licenses,"$SYSROOT/licenses/common"}/$text
    done
}

# TLS 1.2 and 1.3 with RSA, ECDSA and EdDSA keys. It reads no openssl.cnf, since the host's may be
# for another version, and loads no module. OpenSSL stores its flags, so they name no absolute path.
build_openssl() {
    local without=(aria async autoload-config bf blake2 camellia cast cmac cmp cms comp ct deprecated
        des dgram dh dsa dso dtls ec2m engine filenames gost idea legacy makedepend md4 mdc2 module
        multiblock nextprotoneg ocb ocsp psk rc2 rc4 rdrand rfc3779 rmd160 scrypt secure-memory
        seed shared siphash siv sm2 sm3 sm4 srp srtp ssl-trace tests tls1 tls1_1 ts ui-console
        whirlpool)
    CFLAGS="-Os $LIBRARY_FLAGS --sysroot=$(realpath --relative-to=. "$SYSROOT")" \
        quietly ./Configure "debian-$ARCH" "--cross-compile-prefix=$TRIPLET-" --prefix=/usr \
        "--libdir=lib/$TRIPLET" --openssldir=/etc/ssl "${without[@]/#/no-}"
    SOURCE_DATE_EPOCH=0 quietly make -j "$(nproc)" build_libs
    quietly make install_dev "DESTDIR=$SYSROOT"
}

# HTTP/1.1, HTTP/2 and proxies. It leaves the system's authorities to OpenSSL, which looks in
# /etc/ssl/cert.pem and /etc/ssl/certs, and so finds them on more distributions than one path would.
build_curl() {
    local without=(ALTSVC COOKIES CRYPTO_AUTH DOH GETOPTIONS HSTS MIME NETRC NTLM
        OPENSSL_AUTO_LOAD_CONFIG PROGRESS_METER SHUFFLE_DNS) switches
    switches=("${without[@]/#/-DCURL_DISABLE_}")
    quietly cmake -B build "${CMAKE_TARGET[@]}" -DCMAKE_BUILD_TYPE=None \
        "-DCMAKE_C_FLAGS=-O2 $LIBRARY_FLAGS -ffile-prefix-map=$PWD=." \
        "-DCMAKE_FIND_ROOT_PATH_MODE_"{INCLUDE,LIBRARY}=ONLY \
        -DCMAKE_INSTALL_PREFIX=/usr "-DCMAKE_INSTALL_LIBDIR=lib/$TRIPLET" \
        -DBUILD_SHARED_LIBS=OFF -DBUILD_CURL_EXE=OFF -DBUILD_TESTING=OFF -DENABLE_MANUAL=OFF \
        -DHTTP_ONLY=ON -DUSE_NGHTTP2=ON -DCURL_USE_OPENSSL=ON -DENABLE_UNIX_SOCKETS=OFF \
        -DUSE_LIBIDN2=OFF -DCURL_USE_LIBPSL=OFF -DCURL_USE_LIBSSH2=OFF \
        -DCURL_CA_BUNDLE=none -DCURL_CA_PATH=none -DCURL_CA_FALLBACK=ON "${switches[@]/%/=ON}"
    DESTDIR=$SYSROOT quietly cmake --build build --target install
    # It lists the compiler's shared libraries among those that it needs.
    sed -i 's/-lcurl .*/-lcurl -lnghttp2 -lz/' "$PKG_CONFIG_LIBDIR/libcurl.pc"
}

# Without its own TLS, which is GnuTLS: lib/server puts OpenSSL in front of it.
build_microhttpd() {
    local without=(bauth curl dauth doc examples https httpupgrade messages postprocessor shared)
    quietly ./configure "--host=$TRIPLET" --prefix=/usr "--libdir=/usr/lib/$TRIPLET" \
        --disable-dependency-tracking "${without[@]/#/--disable-}" \
        "CFLAGS=-Os $LIBRARY_FLAGS --sysroot=$SYSROOT"
    quietly make -j "$(nproc)" install "DESTDIR=$SYSROOT"
}

# Builds the libraries into the cache, and again once Debian has a newer version of any of them.
need_static_libraries() {
    local recipe work=$CACHE/static-$ARCH/work
    apt_options
    update_static_lists
    recipe=$(current_recipe)
    [[ -e $SYSROOT/recipe && $(<"$SYSROOT/recipe") == "$recipe" ]] && return

    say "Building the static libraries for $ARCH into $SYSROOT, which takes some minutes"
    rm -rf "$SYSROOT" "$work"
    mkdir "$SYSROOT" "$work"
    (
        cd "$work" || exit
        unpack_prebuilt
        keep_notices
        quietly apt-get "${APT[@]}" source "${TRIMMED[@]}"
        (cd openssl-*/ && build_openssl)
        (cd curl-*/ && build_curl)
        (cd libmicrohttpd-*/ && build_microhttpd)
    )
    rm -r "$work"
    echo "$recipe" >"$SYSROOT/recipe"
}
