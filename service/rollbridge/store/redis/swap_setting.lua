-- Changes a setting only if it has the value that the caller read. Returns 1 if it had, and otherwise 0.
-- KEYS: the settings. ARGV: the setting's name, its old value and its new one. An empty value means that it is absent.
if (redis.call('HGET', KEYS[1], ARGV[1]) or '') ~= ARGV[2] then
    return 0
end
if ARGV[3] == '' then
    redis.call('HDEL', KEYS[1], ARGV[1])
else
    redis.call('HSET', KEYS[1], ARGV[1], ARGV[3])
end
return 1
