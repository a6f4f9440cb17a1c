// -XX:+UseSerialGC -Xms20m -Xmx20m -Xmn10m
public class Timed {
    public static void main(String[] args) throws Exception {
        long start = System.currentTimeMillis();
        for (int i = 0; i < 3; i++) {
            for (int j = 0; j < 2; j++) {
                byte[] b = new byte[(i + 2) * 1024 * 1024];
            }
        }
        long end = System.currentTimeMillis();
        System.out.println("耗时：" + (end - start) + "ms");
        Thread.currentThread().sleep(1);
    }
}
