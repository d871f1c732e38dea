# Built in the checkout by `make rpm`. The build downloads the libraries that packaging/login.lock pins.

# The libraries are their makers' own wheels: neither stripped nor offered to other packages.
%global debug_package %{nil}
%global __os_install_post %{nil}
%global _build_id_links none
%global python %(realpath ${SYSTEM_PYTHON:-/usr/bin/python3})

Name:           gazekey
Version:        %{gazekey_version}
Release:        1%{?dist}
Summary:        Eye-movement authentication for PAM
License:        Apache-2.0
ExclusiveArch:  x86_64 aarch64
AutoReqProv:    no
BuildRequires:  gcc make pam-devel python3
Requires:       %{python}
Requires:       authselect dbus libstdc++ pam polkit shadow-utils systemd systemd-pam tpm2-tss

%description
A dot jumps about the screen, and a camera sees that the right face followed
it, live. Nothing changes in PAM until "sudo gazekey setup" has passed a trial.

%build
make module

%install
make install DESTDIR=%{buildroot} PAM_DIR=%{_libdir}/security SYSTEM_PYTHON=%{python}
rm -r %{buildroot}/usr/share/pam-configs
install -D -m 644 LICENSE %{buildroot}/usr/share/licenses/gazekey/LICENSE
# gazekey's own folders whole, and of the rest only the files.
(cd %{buildroot} && find . -type d -name '*gazekey*' -prune -printf '/%%P\n' -o ! -type d -printf '/%%P\n') |
    sed 's|^/etc/xdg|%%config(noreplace) &|' >build/rpm-files

%post
systemd-sysusers gazekey.conf

%posttrans
/usr/libexec/gazekey/refresh
if [ -d /run/systemd/system ]; then
    systemctl daemon-reload
    # The bus policy names a user who did not exist when it was unpacked.
    systemctl reload dbus.service
    systemctl try-restart gazekey.service
fi
timeout 180 gazekey setup --upgrade || touch /var/lib/gazekey/upgrade-pending
systemctl --no-block start gazekey-upgrade.service 2>/dev/null || :

%transfiletriggerin -- %{python}
/usr/libexec/gazekey/refresh

%preun
if [ "$1" = 0 ]; then
    # The removal stops only if PAM would be left with lines that name no module.
    gazekey setup --undo || ! grep -qs '^[^#]*pam_gazekey' /etc/pam.d/system-auth || exit 1
    /usr/libexec/gazekey/before-removal
fi

%files -f build/rpm-files
