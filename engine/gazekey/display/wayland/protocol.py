"""The Wayland interfaces that the window uses, as their XML files give them.

Each has its requests and then its events, in the order of their numbers and as far as they are needed.
Arguments: i and u are integers, s is a string, o an object, n a new object, h a descriptor.
Of an event only the leading arguments that are named here are read.
"""

INTERFACES = {
    "wl_display": ("sync:n get_registry:n", "error:uus delete_id:u"),
    "wl_registry": ("bind:usun", "global:usu global_remove:u"),
    "wl_callback": ("", "done"),
    "wl_compositor": ("create_surface:n create_region:n", ""),
    "wl_surface": (
        "destroy attach:oii damage:iiii frame:n set_opaque_region:o set_input_region:o commit",
        "",
    ),
    "wl_region": ("destroy", ""),
    "wl_subcompositor": ("destroy get_subsurface:noo", ""),
    "wl_subsurface": ("destroy set_position:ii", ""),
    "wl_shm": ("create_pool:nhi", ""),
    "wl_shm_pool": ("create_buffer:niiiiu destroy", ""),
    "wl_buffer": ("destroy", ""),
    "wl_output": ("", "geometry:iiiiissi mode:uii done scale name:s"),
    "wl_seat": ("get_pointer:n get_keyboard:n get_touch:n", "capabilities:u"),
    "wl_pointer": ("set_cursor:uoii", "enter:u leave motion button:uuuu"),
    "wl_keyboard": ("", "keymap:uhu enter leave key:uuuu"),
    "wl_touch": ("", "down"),
    "wp_viewporter": ("destroy get_viewport:no", ""),
    "wp_viewport": ("destroy set_source:iiii set_destination:ii", ""),
    "wp_presentation": ("destroy feedback:on", "clock_id:u"),
    "wp_presentation_feedback": ("", "sync_output presented:uuu discarded"),
    "xdg_wm_base": ("destroy create_positioner get_xdg_surface:no pong:u", "ping:u"),
    "xdg_surface": ("destroy get_toplevel:n get_popup set_window_geometry ack_configure:u", "configure:u"),
    "xdg_toplevel": (
        "destroy set_parent set_title:s set_app_id:s show_window_menu move resize set_max_size set_min_size "
        "set_maximized unset_maximized set_fullscreen:o",
        "configure:ii close",
    ),
    "zwlr_layer_shell_v1": ("get_layer_surface:noous", ""),
    "zwlr_layer_surface_v1": (
        "set_size set_anchor:u set_exclusive_zone:i set_margin set_keyboard_interactivity:u get_popup "
        "ack_configure:u destroy",
        "configure:uuu closed",
    ),
    "kde_lockscreen_overlay_v1": ("allow:o", ""),
    "org_kde_kwin_dpms_manager": ("get:no", ""),
    "org_kde_kwin_dpms": ("", "supported mode:u"),
}

ARGB, XRGB = 0, 1  # wl_shm's formats
OVERLAY_LAYER = 3
EVERY_EDGE = 15
OVER_PANELS = -1  # as an exclusive zone
CURRENT_MODE = 1
POWER_ON = 0
DEVICES = {1: "pointer", 2: "keyboard", 4: "touch"}  # a seat's capabilities
