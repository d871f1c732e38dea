"""PAM's services and the module's arguments, as the client and `setup` know them. No NumPy."""

# The shim alone reads the first two.
ARGUMENTS = {"python", "after_password", "bus", "engine_uid", "terminal", "confirm", "second_factor"}

POLKIT = "polkit-1"

# Login and lock screens hide every window and terminal.
SCREENS = (
    "gdm-password", "lightdm", "greetd", "sddm", "kde", "swaylock", "hyprlock", "i3lock", "gtklock",
    "waylock", "xscreensaver", "cinnamon-screensaver", "mate-screensaver", "xfce4-screensaver",
    "plasmalogin", "cosmic-greeter", "lxdm", "slim", "xdm",
)  # fmt: skip
