import Gio from 'gi://Gio';
import GLib from 'gi://GLib';

export const NAME = 'org.gazekey.Engine1';
const PATH = '/org/gazekey/Engine1';
const BUS = ['org.freedesktop.DBus', '/org/freedesktop/DBus', 'org.freedesktop.DBus'];
const ENGINE_USERS = ['root', 'gazekey'];

Gio._promisify(Gio.DBusConnection, 'new_for_address');
Gio._promisify(Gio.DBusConnection.prototype, 'call');
Gio._promisify(Gio.Subprocess.prototype, 'communicate_utf8_async');

// A connection of its own to one owner of the name: the engine keeps an agent until its connection closes.
export class Engine {
    static async connect(owner, cancellable) {
        const user = await userOf(owner, cancellable);
        if (!ENGINE_USERS.includes(user))
            throw new Error(`The engine's name is held by ${user}, who is not the engine's user.`);
        const address = Gio.dbus_address_get_for_bus_sync(Gio.BusType.SYSTEM, null);
        const {AUTHENTICATION_CLIENT, MESSAGE_BUS_CONNECTION} = Gio.DBusConnectionFlags;
        const flags = AUTHENTICATION_CLIENT | MESSAGE_BUS_CONNECTION;
        return new Engine(await Gio.DBusConnection.new_for_address(address, flags, null, cancellable), owner);
    }

    constructor(bus, owner) {
        this._bus = bus;
        this._owner = owner;
    }

    listen(hear) {
        this._signals = this._bus.signal_subscribe(this._owner, NAME, null, PATH, null, Gio.DBusSignalFlags.NONE,
            (_bus, _sender, _path, _interface, name, values) => hear(name, values.deepUnpack()));
    }

    // Gives [status, message], and waits for as long as that takes.
    async call(method, signature, values, cancellable = null) {
        const reply = await this._bus.call(this._owner, PATH, NAME, method, new GLib.Variant(signature, values),
            new GLib.VariantType('((ssa{sv}))'), Gio.DBusCallFlags.NONE, GLib.MAXINT32, cancellable);
        return reply.deepUnpack()[0];
    }

    tell(method, signature = '()', values = []) {
        const message = Gio.DBusMessage.new_method_call(this._owner, PATH, NAME, method);
        message.set_body(new GLib.Variant(signature, values));
        message.set_flags(Gio.DBusMessageFlags.NO_REPLY_EXPECTED);
        this._bus.send_message(message, Gio.DBusSendMessageFlags.NONE);
    }

    close() {
        if (this._signals)
            this._bus.signal_unsubscribe(this._signals);
        this._bus.close(null, null);
    }
}

async function userOf(owner, cancellable) {
    const reply = await Gio.DBus.system.call(...BUS, 'GetConnectionUnixUser', new GLib.Variant('(s)', [owner]),
        null, Gio.DBusCallFlags.NONE, -1, cancellable);
    const [uid] = reply.deepUnpack();
    const id = Gio.Subprocess.new(['/usr/bin/id', '--name', '--user', `${uid}`], Gio.SubprocessFlags.STDOUT_PIPE);
    const [name] = await id.communicate_utf8_async(null, cancellable);
    return name.trim();
}
