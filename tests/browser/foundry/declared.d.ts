/** The module's settings and flag, declared as Foundry's types ask. */

interface SettingConfig {
  "rollbridge.seats": Record<
    string,
    {
      link?: string;
      invited?: import("../../../clients/js/guest.js").Invited;
      tab?: string;
      settled?: { table: string; seq: number };
    }
  >;
  "rollbridge.warnings": Record<string, import("../../../clients/foundry/foundry-api.js").SavedWarning[]>;
}

interface FlagConfig {
  ChatMessage: { rollbridge: object };
}
